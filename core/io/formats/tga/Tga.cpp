#include "core/io/formats/Formats.h"
#include "core/io/formats/raw/Raw.h"
#include "core/io/pictures/PackedRows.h"

#include <algorithm>
#include <cstring>

namespace texelscope {
namespace {

struct TgaHeader {
    explicit TgaHeader(std::string_view head) {
        std::memcpy(bytes.data(), head.data(), std::min(head.size(), bytes.size()));
    }

    std::int64_t word(std::size_t at) const { return bytes.at(at) + (256 * bytes.at(at + 1)); }
    bool hasPalette() const { return bytes[1] == 1; }
    bool isMapped() const { return bytes[2] % 8 == 1; }
    bool isGrey() const { return bytes[2] % 8 == 3; }
    bool isRunLength() const { return bytes[2] > 8; }
    int texelBits() const { return bytes[16]; }
    int colourBits() const { return isMapped() ? bytes[7] : bytes[16]; }
    int alphaBits() const { return bytes[17] % 16; }
    Index3 size() const { return {word(12), word(14), 1}; }

    std::array<std::uint8_t, 18> bytes{};
};

/// Whether a file is TGA. The format has no signature, so its header must be plausible in every field.
bool recognisesTga(const SharedFile& file, std::string_view head) {
    const TgaHeader header(head);
    const auto isDepth = [](int bits) { return bits == 15 || (bits > 0 && bits <= 32 && bits % 8 == 0); };
    const int kind = header.bytes[2] & ~8;
    const bool paletteFits =
        header.hasPalette() ? isDepth(header.bytes[7]) : header.bytes[1] == 0 && kind != 1;
    return kind >= 1 && kind <= 3 && paletteFits && header.size().product() > 0 &&
           isDepth(header.texelBits()) && (kind != 1 || header.texelBits() <= 16) && header.bytes[17] < 64 &&
           !hasRawExtension(file->path());
}

enum class TgaAlpha : std::uint8_t { Unstated, Meaningless, Straight, Premultiplied };

/// The kind of a file's alpha. Only the extension area of version 2 says what the bits beside the colours
/// mean.
TgaAlpha alphaOfTga(const File& file) {
    constexpr std::int64_t footerBytes = 26;
    constexpr std::int64_t extensionBytes = 495;
    const std::int64_t footer = file.size() - footerBytes;
    if (footer < 0 || file.text(footer + 8, 16) != "TRUEVISION-XFILE") return TgaAlpha::Unstated;
    const std::int64_t area = readHeader<std::uint32_t>(file, footer);
    if (area == 0 || area + extensionBytes > footer) return TgaAlpha::Unstated;
    const int type = readHeader<std::uint8_t>(file, area + extensionBytes - 1);
    // Type 0 means no alpha, but writers also leave it so in files that have one.
    if (type == 0) return TgaAlpha::Unstated;
    if (type < 3) return TgaAlpha::Meaningless;
    return type == 4 ? TgaAlpha::Premultiplied : TgaAlpha::Straight;
}

RowUnpacker tgaColourUnpacker(const TgaHeader& header) {
    const int bits = divideRoundingUp(header.colourBits(), 8) * 8;
    std::vector<std::uint32_t> masks{0xff0000, 0xff00, 0xff};
    std::uint32_t alphaMask = bits == 32 ? 0xff000000 : 0;
    if (bits == 8 || (bits == 16 && header.isGrey())) {
        masks = {0xff};
        alphaMask = bits == 16 ? 0xff00 : 0;
    } else if (bits == 16) {
        masks = {0x7c00, 0x3e0, 0x1f};
        alphaMask = header.colourBits() == 16 && header.alphaBits() == 1 ? 0x8000 : 0;
    }
    if (alphaMask != 0) masks.push_back(alphaMask);
    return maskUnpacker(bits, masks);
}

/// Expands run-length packets. A packet may go on into the next row.
void expandTgaRuns(ByteCursor data, std::size_t texelBytes, WritableBytes out, const Task& task) {
    for (std::size_t at = 0; at < out.size();) {
        task.report(at, out.size());
        const int packet = data.next();
        const std::size_t end = std::min(at + (((packet % 128) + 1) * texelBytes), out.size());
        const Bytes texels = data.take(packet < 128 ? end - at : texelBytes);
        for (; at < end; at += texels.size()) std::memcpy(&out[at], texels.data(), texels.size());
    }
}

std::vector<Dataset> openTga(const SharedFile& file, const OpenOptions& /*options*/) {
    const TgaHeader header(file->text(0, 18));
    const Index3 size = header.size();
    const std::int64_t paletteOffset = 18 + header.bytes[0];
    const std::int64_t paletteBytes =
        header.hasPalette() ? header.word(5) * divideRoundingUp<int>(header.bytes[7], 8) : 0;
    const std::int64_t start = paletteOffset + paletteBytes;
    const int texelBytes = divideRoundingUp(header.texelBits(), 8);
    const std::int64_t bytes = size.product() * texelBytes;
    // A packet has at least 2 bytes, and at most 128 texels.
    file->require(start,
                  header.isRunLength() ? 2 * divideRoundingUp<std::int64_t>(size.product(), 128) : bytes,
                  "the texels");

    const TgaAlpha alpha = alphaOfTga(*file);
    RowUnpacker unpacker = tgaColourUnpacker(header);
    if (header.isMapped())
        unpacker = paletteUnpacker(8 * texelBytes, file->text(paletteOffset, paletteBytes), unpacker,
                                   header.word(3));
    const auto expand = [=](WritableBytes out, const Task& task) {
        expandTgaRuns({*file, start}, texelBytes, out, task);
    };
    Dataset dataset = unpackedPicture(
        size, unpacker,
        {header.isRunLength() ? bytesDecodedOnce(bytes, expand) : bytesInPlace(file, start, bytes),
         size.x * texelBytes, (header.bytes[17] & 0x20U) == 0});
    if (alpha == TgaAlpha::Meaningless && unpacker.channels == 2) dataset.channelNames = {"Y", "attribute"};
    if (alpha == TgaAlpha::Meaningless && unpacker.channels == 4)
        dataset.channelNames = {"R", "G", "B", "attribute"};
    dataset.encoding.premultiplied = alpha == TgaAlpha::Premultiplied;
    if ((header.bytes[17] & 0x10U) != 0) dataset.geometry.direction.x = {-1, 0, 0};
    return {dataset};
}

}  // namespace

Format tgaFormat() {
    return {.name = "TGA", .extensions = {"tga"}, .recognises = recognisesTga, .open = openTga};
}

}  // namespace texelscope
