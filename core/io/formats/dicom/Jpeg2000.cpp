#include "core/io/formats/dicom/Jpeg2000.h"

#include <openjpeg.h>

#include <cstring>
#include <memory>
#include <utility>

#include "core/base/Errors.h"

namespace texelscope {
namespace {

constexpr std::string_view codestreamMagic = "\xff\x4f\xff\x51";

struct MemoryInput {
    std::string_view bytes;
    std::size_t position = 0;
};

using OpenJpegStream = std::unique_ptr<opj_stream_t, decltype(&opj_stream_destroy)>;

OpenJpegStream streamOver(MemoryInput& input) {
    OpenJpegStream stream(opj_stream_create(1 << 16, OPJ_TRUE), opj_stream_destroy);
    opj_stream_set_user_data(stream.get(), &input, nullptr);
    opj_stream_set_user_data_length(stream.get(), input.bytes.size());
    opj_stream_set_read_function(stream.get(), [](void* out, OPJ_SIZE_T size, void* data) {
        auto& [bytes, position] = *static_cast<MemoryInput*>(data);
        if (position >= bytes.size()) return static_cast<OPJ_SIZE_T>(-1);
        size = bytes.copy(static_cast<char*>(out), size, position);
        position += size;
        return size;
    });
    opj_stream_set_skip_function(stream.get(), [](OPJ_OFF_T count, void* data) {
        static_cast<MemoryInput*>(data)->position += count;
        return count;
    });
    opj_stream_set_seek_function(stream.get(), [](OPJ_OFF_T position, void* data) {
        static_cast<MemoryInput*>(data)->position = position;
        return OPJ_TRUE;
    });
    return stream;
}

/// Whether the codestream has a colour transform of its own, which decoding undoes.
bool transformsColour(opj_codec_t* codec) {
    opj_codestream_info_v2_t* info = opj_get_cstr_info(codec);
    const bool transforms = info != nullptr && info->m_default_tile_info.mct != 0;
    opj_destroy_cstr_info(&info);
    return transforms;
}

}  // namespace

bool beginsJpeg2000(std::string_view bytes) {
    return bytes.starts_with(codestreamMagic) || (bytes.size() > 8 && bytes.substr(4, 4) == "jP  ");
}

SampleFormat decodeJpeg2000(std::string_view bytes, SampleFormat format, WritableBytes out) {
    const ImageShape& shape = format.shape;
    const auto require = [](bool succeeded) {
        if (!succeeded) throw Damaged("its JPEG 2000 data is truncated or damaged. Copy or export it again.");
    };
    MemoryInput input{bytes};
    const OpenJpegStream stream = streamOver(input);
    const std::unique_ptr<opj_codec_t, decltype(&opj_destroy_codec)> codec(
        opj_create_decompress(bytes.starts_with(codestreamMagic) ? OPJ_CODEC_J2K : OPJ_CODEC_JP2),
        opj_destroy_codec);
    opj_dparameters_t parameters{};
    opj_set_default_decoder_parameters(&parameters);
    opj_image_t* header = nullptr;
    const bool hasHeader = opj_setup_decoder(codec.get(), &parameters) != 0 &&
                           opj_read_header(stream.get(), codec.get(), &header) != 0;
    const std::unique_ptr<opj_image_t, decltype(&opj_image_destroy)> image(header, opj_image_destroy);
    require(hasHeader && image->numcomps == shape.channels && !isFloat(shape.type));
    const std::span components(image->comps, image->numcomps);
    for (const opj_image_comp_t& component : components)
        require(component.w == shape.size.x && component.h == shape.size.y &&
                std::cmp_less_equal(component.prec, 8 * bytesOf(shape.type)));
    format.isYcbcr = format.isYcbcr && !transformsColour(codec.get());
    const bool signsAgree =
        (components.front().sgnd != 0) == (traitsOf(shape.type).kind == ScalarKind::Signed);
    format.bitsStored = signsAgree ? 8 * bytesOf(shape.type)
                                   : std::min(format.bitsStored, static_cast<int>(components.front().prec));
    require(opj_decode(codec.get(), stream.get(), image.get()) != 0);

    const std::size_t scalar = bytesOf(shape.type);
    for (std::size_t channel = 0; channel < components.size(); ++channel) {
        const OPJ_INT32* const values = image->comps[channel].data;
        require(values != nullptr);
        for (std::int64_t texel = 0; texel < shape.size.product(); ++texel)
            std::memcpy(&out[((texel * components.size()) + channel) * scalar], &values[texel], scalar);
    }
    return format;
}

}  // namespace texelscope
