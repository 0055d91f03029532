#include "core/data/Text.h"
#include "core/io/StoredArray.h"
#include "core/io/formats/Formats.h"

#include <fmt/core.h>
#include <libexif/exif-data.h>

#include <array>
#include <cstdio>

#include <jpeglib.h>

#include <jerror.h>

namespace texelscope {
namespace {

[[noreturn]] void failInJpeg(j_common_ptr jpeg) {
    if (jpeg->err->msg_code == JWRN_JPEG_EOF)
        throw BadData("the file is truncated: the JPEG data has no end. Copy or export it again.");
    std::array<char, JMSG_LENGTH_MAX> message{};
    jpeg->err->format_message(jpeg, message.data());
    throw BadData(fmt::format("the JPEG data cannot be decoded ({}).", message.data()));
}

/// After these warnings libjpeg would carry on and make texels up.
void noteJpegMessage(j_common_ptr jpeg, int /*level*/) {
    for (const int code : {JWRN_JPEG_EOF, JWRN_HIT_MARKER, JWRN_HUFF_BAD_CODE, JWRN_MUST_RESYNC})
        if (jpeg->err->msg_code == code) failInJpeg(jpeg);
}

class JpegReader {
public:
    JpegReader() {
        m_jpeg.err = jpeg_std_error(&m_errors);
        m_errors.error_exit = failInJpeg;
        m_errors.emit_message = noteJpegMessage;
        jpeg_create_decompress(&m_jpeg);
    }
    JpegReader(const JpegReader&) = delete;
    JpegReader& operator=(const JpegReader&) = delete;
    ~JpegReader() { jpeg_destroy_decompress(&m_jpeg); }

    const jpeg_decompress_struct& readHeader(const File& file) {
        m_bytes = file.text(0, file.size());
        jpeg_mem_src(&m_jpeg, reinterpret_cast<const unsigned char*>(m_bytes.data()), m_bytes.size());
        jpeg_save_markers(&m_jpeg, JPEG_APP0 + 1, 0xffff);
        jpeg_read_header(&m_jpeg, TRUE);
        jpeg_calc_output_dimensions(&m_jpeg);
        return m_jpeg;
    }

    ImageShape shape() const {
        return {{m_jpeg.output_width, m_jpeg.output_height, 1}, m_jpeg.output_components, ScalarType::UInt8};
    }

    void decode(WritableBytes out, const Task& task) {
        jpeg_start_decompress(&m_jpeg);
        while (m_jpeg.output_scanline < m_jpeg.output_height) {
            task.checkpoint(m_jpeg.output_scanline, m_jpeg.output_height);
            auto* row =
                reinterpret_cast<JSAMPROW>(&out[out.size() / m_jpeg.output_height * m_jpeg.output_scanline]);
            jpeg_read_scanlines(&m_jpeg, &row, 1);
        }
    }

private:
    std::string m_bytes;
    jpeg_error_mgr m_errors{};
    jpeg_decompress_struct m_jpeg{};
};

void applyExif(Dataset& dataset, const jpeg_marker_struct& marker) {
    const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(exif_data_new(), exif_data_unref);
    exif_data_unset_option(exif.get(),
                           EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);  // It would invent missing tags.
    exif_data_load_data(exif.get(), marker.data, marker.data_length);
    for (const ExifIfd directory : {EXIF_IFD_0, EXIF_IFD_EXIF}) {
        for (ExifEntry* entry : std::span(exif->ifd[directory]->entries, exif->ifd[directory]->count)) {
            std::array<char, 256> value{};
            exif_entry_get_value(entry, value.data(), value.size());
            if (const char* name = exif_tag_get_name_in_ifd(entry->tag, directory))
                dataset.metadata.push_back({name, std::string(trimmed(value.data()))});
            if (entry->tag == EXIF_TAG_ORIENTATION && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2)
                dataset.geometry.turnAsPhotograph(
                    exif_get_short(entry->data, exif_data_get_byte_order(exif.get())));
        }
    }
}

std::vector<Dataset> openJpeg(const SharedFile& file, const OpenOptions& /*options*/) {
    JpegReader header;
    const jpeg_decompress_struct& jpeg = header.readHeader(*file);
    const ImageShape shape = header.shape();
    // Huffman coding spends at least one bit on each block of 8 × 8 texels.
    if (const std::int64_t least = shape.size.product() / 64 / 8;
        jpeg.arith_code == FALSE && least > file->size())
        throw Truncated("the compressed texels", least, file->size());

    Dataset dataset{.layout = {shape}, .isColour = shape.channels != 4};
    if (shape.channels == 4) dataset.channelNames = {"C", "M", "Y", "K"};
    dataset.metadata = {{"progressive", jpeg.progressive_mode == FALSE ? "no" : "yes"}};
    for (const jpeg_marker_struct* marker = jpeg.marker_list; marker != nullptr; marker = marker->next)
        applyExif(dataset, *marker);
    dataset.source = StoredArray::of(shape).source(
        bytesDecodedOnce(dataset.layout.checkedBytes(), [=](WritableBytes out, const Task& task) {
            JpegReader reader;
            reader.readHeader(*file);
            if (reader.shape() != shape) failAsChanged();
            reader.decode(out, task);
        }));
    return {dataset};
}

}  // namespace

Format jpegFormat() {
    return {.name = "JPEG",
            .extensions = {"jpg", "jpeg"},
            .recognises = [](const SharedFile&,
                             std::string_view head) { return head.starts_with("\xff\xd8\xff"); },
            .open = openJpeg};
}

}  // namespace texelscope
