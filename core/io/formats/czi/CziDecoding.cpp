#include "core/io/formats/czi/CziDecoding.h"

#include "core/io/arrays/Codecs.h"
#include "core/io/formats/jpeg/Jpeg.h"

#include "core/base/Plugin.h"
#include <fmt/format.h>

namespace texelscope {
namespace {

enum CziCompression : std::uint8_t { CziPlain = 0, CziJpeg = 1, CziJpegXr = 4, CziZstd0 = 5, CziZstd1 = 6 };

void swapBlueAndRed(const CziPixels& pixels, WritableBytes out) {
    if (!pixels.samples.starts_with("RGB")) return;
    const std::ptrdiff_t sample = bytesOf(pixels.type);
    for (auto pixel = out.begin(); pixel != out.end(); pixel += sample * std::ssize(pixels.samples))
        std::swap_ranges(pixel, pixel + sample, pixel + (2 * sample));
}

/// The second kind of Zstandard data has a header, which may say that the low bytes precede all the high
/// ones.
void decodeCziZstd1(Bytes stored, WritableBytes out) {
    const std::size_t headerBytes = stored.empty() ? 0 : static_cast<std::size_t>(stored.front());
    if ((headerBytes != 1 && headerBytes != 3) || stored.size() <= headerBytes ||
        (headerBytes == 3 && stored[1] != std::byte{1}))
        throw BadData("a subblock's Zstandard header is damaged.");
    if (headerBytes == 1 || (stored[2] & std::byte{1}) == std::byte{}) {
        decompress(Codec::Zstandard, stored.subspan(headerBytes), out);
        return;
    }
    const HostBuffer split(std::ssize(out));
    decompress(Codec::Zstandard, stored.subspan(headerBytes), split.bytes());
    unshuffle(split.bytes(), 2, out);
}

void decodeCziJpeg(const CziSubblock& subblock, std::int64_t offset, WritableBytes out) {
    const Dataset picture = openJpegAt(subblock.file, offset).front();
    if (picture.layout.image != storedShapeOf(subblock))
        throw BadData("it is damaged: a subblock's picture is not what its entry says.");
    picture.source->read({}, picture.layout.image.region(), out);
}

}  // namespace

ImageShape storedShapeOf(const CziSubblock& subblock) {
    ImageShape shape{{subblock.along('X').stored, subblock.along('Y').stored, 1},
                     std::ssize(subblock.pixels.samples),
                     subblock.pixels.type};
    for (const char letter : {'C', 'Z', 'T'})
        shape.size.z = checkedProduct(shape.size.z, std::max<std::int64_t>(subblock.along(letter).stored, 1));
    return shape;
}

void requireKnownCompression(const CziSubblock& subblock) {
    constexpr std::array<std::int32_t, 5> known{CziPlain, CziJpeg, CziJpegXr, CziZstd0, CziZstd1};
    if (std::ranges::count(known, subblock.compression) == 0)
        throw BadData(fmt::format(
            "it is compressed by method {}, which is not supported. Save it from ZEN without compression.",
            subblock.compression));
}

void readSubblockRows(const CziSubblock& subblock, std::int64_t firstRow, WritableBytes out) {
    const ImageShape shape = storedShapeOf(subblock);
    const CziBytes data = dataOf(subblock);
    if (data.size < shape.bytes()) throw Truncated("a subblock", shape.bytes(), data.size);
    subblock.file->read(data.offset + (firstRow * shape.size.x * shape.texelBytes()), out);
    swapBlueAndRed(subblock.pixels, out);
}

void decodeSubblock(const CziSubblock& subblock, WritableBytes out) {
    const CziBytes data = dataOf(subblock);
    if (subblock.compression == CziJpeg) {
        decodeCziJpeg(subblock, data.offset, out);
        return;
    }
    const HostBuffer stored(data.size);
    subblock.file->read(data.offset, stored.bytes());
    if (subblock.compression == CziJpegXr) {
        const ImageShape shape = storedShapeOf(subblock);
        if (!runHelper("jxr", {std::as_bytes(std::span(&shape, 1)), stored.bytes()}, out))
            throw BadData("a tile's JPEG XR data cannot be decoded. Copy or export the file again.");
        return;
    }
    if (subblock.compression == CziZstd1)
        decodeCziZstd1(stored.bytes(), out);
    else
        decompress(Codec::Zstandard, stored.bytes(), out);
    swapBlueAndRed(subblock.pixels, out);
}

}  // namespace texelscope
