#include "core/io/pictures/PictureDecoder.h"
#include <avif/avif.h>
#include <cstring>
#include <stdexcept>
#include <thread>

namespace texelscope {

namespace {

void require(avifResult result) {
    if (result != AVIF_RESULT_OK) throw std::runtime_error(avifResultToString(result));
}

std::shared_ptr<avifDecoder> parsed(Bytes file) {
    std::shared_ptr<avifDecoder> decoder(avifDecoderCreate(), avifDecoderDestroy);
    // Many files in use break rules that do not matter to their texels.
    decoder->strictFlags = AVIF_STRICT_DISABLED;
    decoder->maxThreads = static_cast<int>(std::thread::hardware_concurrency());
    require(avifDecoderSetIOMemory(decoder.get(), reinterpret_cast<const std::uint8_t*>(file.data()),
                                   file.size()));
    require(avifDecoderParse(decoder.get()));
    return decoder;
}

/// Exif's orientation for quarter turns against the clock that are followed by a mirroring.
int orientationOf(const avifImage& image) {
    constexpr std::array<std::array<int, 4>, 3> byMirror{{{1, 8, 3, 6}, {4, 5, 2, 7}, {2, 7, 4, 5}}};
    const int mirror = (image.transformFlags & AVIF_TRANSFORM_IMIR) != 0 ? 1 + image.imir.mode : 0;
    return byMirror.at(mirror).at((image.transformFlags & AVIF_TRANSFORM_IROT) != 0 ? image.irot.angle : 0);
}

CodedPicture describeAvif(Bytes file) {
    const std::shared_ptr<avifDecoder> decoder = parsed(file);
    const avifImage& image = *decoder->image;
    const int channels =
        (image.yuvFormat == AVIF_PIXEL_FORMAT_YUV400 ? 1 : 3) + (decoder->alphaPresent != 0 ? 1 : 0);
    CodedPicture picture{.image = {{image.width, image.height, 1},
                                   channels,
                                   image.depth > 8 ? ScalarType::UInt16 : ScalarType::UInt8},
                         .bits = static_cast<int>(image.depth),
                         .orientation = orientationOf(image),
                         .iccProfile = {image.icc.data, image.icc.data + image.icc.size}};
    for (int frame = 0; frame < decoder->imageCount; ++frame) {
        avifImageTiming timing{};
        require(avifDecoderNthImageTiming(decoder.get(), frame, &timing));
        picture.durations.push_back(1000 * timing.duration);
    }
    using Transfer = CodedPicture::Transfer;
    for (const auto& [own, transfer] : {std::pair(AVIF_TRANSFER_CHARACTERISTICS_SRGB, Transfer::Srgb),
                                        {AVIF_TRANSFER_CHARACTERISTICS_LINEAR, Transfer::Linear},
                                        {AVIF_TRANSFER_CHARACTERISTICS_SMPTE2084, Transfer::Pq},
                                        {AVIF_TRANSFER_CHARACTERISTICS_HLG, Transfer::Hlg}})
        if (image.transferCharacteristics == own) picture.transfer = transfer;
    avifColorPrimariesGetValues(image.colorPrimaries, picture.primaries.emplace().data());
    return picture;
}

/// Keeps grey and any alpha of RGBA, which is the least that libavif gives.
void keepGrey(Bytes rgba, const ImageShape& shape, WritableBytes out) {
    const std::int64_t scalar = bytesOf(shape.type);
    for (std::int64_t texel = 0; texel < shape.size.product(); ++texel)
        for (std::int64_t channel = 0; channel < shape.channels; ++channel)
            std::memcpy(&out[((texel * shape.channels) + channel) * scalar],
                        &rgba[((4 * texel) + (3 * channel)) * scalar], scalar);
}

void decodeAvif(Bytes file, const ImageShape& shape, const std::function<WritableBytes()>& next) {
    const std::shared_ptr<avifDecoder> decoder = parsed(file);
    const std::int64_t texelBytes = std::int64_t{shape.channels == 3 ? 3 : 4} * bytesOf(shape.type);
    std::vector<std::byte> rgba(shape.channels < 3 ? shape.size.product() * texelBytes : 0);
    for (int frame = 0; frame < decoder->imageCount; ++frame) {
        const WritableBytes out = next();
        require(avifDecoderNextImage(decoder.get()));
        if (decoder->image->width != shape.size.x || decoder->image->height != shape.size.y)
            throw std::runtime_error("a frame has another size than the header gives");
        avifRGBImage target{};
        avifRGBImageSetDefaults(&target, decoder->image);
        target.depth = 8 * bytesOf(shape.type);
        target.format = shape.channels == 3 ? AVIF_RGB_FORMAT_RGB : AVIF_RGB_FORMAT_RGBA;
        target.pixels = reinterpret_cast<std::uint8_t*>(rgba.empty() ? out.data() : rgba.data());
        target.rowBytes = shape.size.x * texelBytes;
        require(avifImageYUVToRGB(decoder->image, &target));
        if (!rgba.empty()) keepGrey(rgba, shape, out);
    }
}

}  // namespace

extern "C" const PictureDecoder texelscopePictureDecoder{describeAvif, decodeAvif};

}  // namespace texelscope
