// Debian's libtiff links JBIG-KIT, which is under the GPL. The portable bundle has this library in its place,
// with which a TIFF of that compression, made for faxes, cannot be decoded. libtiff calls nothing else once
// decoding has failed, and Texelscope never writes that compression.

// NOLINTBEGIN(readability-identifier-naming): the names are those that libtiff asks for.
extern "C" {
int jbg_dec_in() {
    return 1;
}
const char* jbg_strerror() {
    return "the portable Texelscope has no JBIG decoder";
}
void jbg_dec_free() {}
void jbg_dec_getimage() {}
void jbg_dec_getsize() {}
void jbg_dec_init() {}
void jbg_enc_free() {}
void jbg_enc_init() {}
void jbg_enc_out() {}
void jbg_newlen() {}
}
// NOLINTEND(readability-identifier-naming)
