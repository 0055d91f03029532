#include "core/data/Rearranged.h"
#include "core/io/Output.h"
#include "core/io/Stream.h"
#include "core/io/formats/Formats.h"
#include "core/io/formats/Ktx.h"
#include "core/io/textures/FormatNames.h"
#include "core/io/textures/Texture.h"

#include <fmt/core.h>
#include <zstd.h>

#include <bit>
#include <map>
#include <numeric>

namespace texelscope {
namespace {

struct Ktx2Header {
    std::array<char, 12> magic{'\xab', 'K', 'T', 'X', ' ', '2', '0', '\xbb', '\r', '\n', '\x1a', '\n'};
    std::uint32_t format = 0, typeSize = 0, width = 0, height = 0, depth = 0, layers = 0, faces = 0,
                  levels = 0, supercompression = 0;
    std::uint32_t descriptorOffset = 0, descriptorBytes = 0, pairsOffset = 0, pairBytes = 0;
    std::uint64_t globalOffset = 0, globalBytes = 0;
};

struct Ktx2Level {
    std::int64_t offset, bytes, unpackedBytes;
};

/// The start of a Khronos data format descriptor. One sample for each channel follows it.
struct FormatDescriptor {
    std::uint32_t totalBytes = 0, vendor = 0;
    std::uint16_t version = 2, blockBytes = 0;
    std::uint8_t model = 1, primaries = 1, transfer = 1, flags = 0;
    std::uint32_t texelBlock = 0, planeBytes = 0, morePlanes = 0;
};

struct DescriptorSample {
    std::uint16_t offset;
    std::uint8_t lastBit, channel;
    std::uint32_t position, lower, upper;
};

enum Supercompression : std::uint8_t { NoSupercompression, BasisLz, Zstandard, Zlib };

SharedBytes levelBytes(const SharedFile& file, const Ktx2Level& level, std::uint32_t supercompression,
                       std::int64_t size) {
    if (level.offset < 0 || level.bytes < 0) throw BadData("its index of levels is damaged.");
    if (supercompression == NoSupercompression) return bytesInPlace(file, level.offset, size);
    file->require(level.offset, level.bytes, "a compressed level");
    // Zstandard spends at least 4 bytes on each block of 128 KiB.
    if (size / (supercompression == Zlib ? maxDeflateRatio : 1 << 15) > level.bytes)
        throw BadData(fmt::format(
            "the file is truncated: {} compressed bytes cannot hold the {} that its header promises.",
            level.bytes, size));
    return bytesDecodedOnce(size, [=](WritableBytes out, const Task& task) {
        if (supercompression == Zlib) {
            const auto stream = Stream::open(file, level.offset, Compression::Wrapped);
            stream->read(out, "a level", task);
            stream->verify(std::nullopt);
            return;
        }
        const std::string packed = file->text(level.offset, level.bytes);
        if (ZSTD_decompress(out.data(), out.size(), packed.data(), packed.size()) != out.size())
            throw BadData("its Zstandard data is damaged. Copy or export the file again.");
    });
}

std::vector<Dataset> openKtx2(const SharedFile& file, const OpenOptions& /*options*/) {
    const auto header = readHeader<Ktx2Header>(*file, 0);
    const auto descriptor = readHeader<FormatDescriptor>(*file, header.descriptorOffset);
    constexpr int etc1sModel = 163;
    constexpr int uastcModel = 166;
    constexpr int lastUastcModel = 168;
    if (header.supercompression == BasisLz ||
        (header.format == 0 && (descriptor.model == etc1sModel ||
                                (descriptor.model >= uastcModel && descriptor.model <= lastUastcModel))))
        throw BadData(fmt::format("it is encoded as Basis Universal ({}), which is not supported. Transcode "
                                  "it first, for example with ktx transcode.",
                                  descriptor.model == etc1sModel ? "ETC1S" : "UASTC"));
    if (header.supercompression > Zlib)
        throw BadData(fmt::format(
            "its supercompression, scheme {}, is not supported. Export it with Zstandard or none.",
            header.supercompression));

    TexelFormat format = texelFormatNamed(vulkanFormatName(header.format));
    format.encoding.premultiplied = (descriptor.flags & 1U) != 0;
    const TextureBuilder texture(
        format, {{header.width, header.height, header.depth}, header.layers, header.faces, header.levels});
    std::vector<LevelPlace> levels;
    for (std::int64_t level = 0; level < texture.layout().levels; ++level) {
        const auto entry = readHeader<Ktx2Level>(
            *file, static_cast<std::int64_t>(sizeof header + (level * sizeof(Ktx2Level))));
        levels.push_back(
            {levelBytes(file, entry, header.supercompression, texture.imageBytes(level) * texture.images()),
             texture.rowBytes(level), texture.imageBytes(level)});
    }
    Dataset dataset = texture.dataset(std::move(levels));
    dataset.metadata = {
        {"supercompression", std::array{"none", "", "Zstandard", "zlib"}.at(header.supercompression)}};
    applyKtxPairs(dataset, *file, header.pairsOffset, header.pairBytes, false);
    return {dataset};
}

DescriptorSample describeSample(const ImageShape& image, const Encoding& written, int channel) {
    constexpr unsigned alpha = 15;
    constexpr unsigned linear = 0x10;
    constexpr unsigned isSigned = 0x40;
    constexpr unsigned floating = 0x80;
    const ScalarTraits& traits = traitsOf(image.type);
    const int bits = 8 * traits.bytes;
    unsigned kind = channel == 3 ? alpha | (written.srgb ? linear : 0) : channel;
    if (traits.kind != ScalarKind::Unsigned) kind |= isFloat(image.type) ? isSigned | floating : isSigned;
    // The two numbers that stand for the lowest value and for 1.
    std::uint32_t upper =
        written.normalised ? (1U << (traits.kind == ScalarKind::Signed ? bits - 1 : bits)) - 1 : 1;
    std::uint32_t lower = traits.kind == ScalarKind::Signed ? -upper : 0;
    if (isFloat(image.type))
        std::tie(lower, upper) =
            std::pair(std::bit_cast<std::uint32_t>(-1.0F), std::bit_cast<std::uint32_t>(1.0F));
    return {static_cast<std::uint16_t>(channel * bits),
            static_cast<std::uint8_t>(bits - 1),
            static_cast<std::uint8_t>(kind),
            0,
            lower,
            upper};
}

/// Sorted by key, as the specification asks.
std::string ktxPairs(const Dataset& dataset) {
    std::map<std::string, std::string> pairs{{"KTXwriter", "Texelscope"}};
    const Vector3<Real3>& direction = dataset.geometry.direction;
    if (!dataset.geometry.oriented && (direction.x.x < 0 || direction.y.y < 0))
        pairs["KTXorientation"] =
            fmt::format("{}{}{}", direction.x.x < 0 ? 'l' : 'r', direction.y.y < 0 ? 'u' : 'd',
                        dataset.layout.image.size.z > 1 ? "i" : "");
    for (const MetadataEntry& entry : dataset.metadata)
        if (entry.portable && !entry.key.empty() && !entry.key.starts_with("KTX") &&
            !entry.key.starts_with("ktx") && entry.key.find('\0') == std::string::npos)
            pairs[entry.key] = entry.value;
    std::string all;
    for (const auto& [key, value] : pairs) {
        const auto length =
            std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(key.size() + value.size() + 2));
        all.append(length.begin(), length.end()).append(key).append(1, '\0').append(value).append(1, '\0');
        all.resize(divideRoundingUp<std::size_t>(all.size(), 4) * 4);
    }
    return all;
}

Warnings writeKtx2(const Dataset& given, Output& output) {
    const Dataset dataset = withFramesAsLayers(given);
    const Layout& layout = dataset.layout;
    const std::string name = plainFormatName(dataset, layout.image.channels, "SFLOAT", "SRGB");
    const Encoding written = texelFormatNamed(name).encoding;
    const auto narrow = [](auto count) { return static_cast<std::uint32_t>(count); };
    const auto size = layout.image.size.as<std::uint32_t>();

    FormatDescriptor descriptor{
        .totalBytes = narrow(sizeof(FormatDescriptor) + (layout.image.channels * sizeof(DescriptorSample))),
        .planeBytes = narrow(layout.image.texelBytes())};
    descriptor.blockBytes = static_cast<std::uint16_t>(descriptor.totalBytes - 4);
    descriptor.transfer = written.srgb ? 2 : 1;
    descriptor.flags = dataset.encoding.premultiplied ? 1 : 0;
    const std::string pairs = ktxPairs(dataset);
    Ktx2Header header{.format = formatNumber(vulkanFormatName, name).value(),
                      .typeSize = narrow(bytesOf(layout.image.type)),
                      .width = size.x,
                      .height = size.y,
                      .depth = size.z > 1 ? size.z : 0,
                      .layers = layout.layers > 1 ? narrow(layout.layers) : 0,
                      .faces = narrow(layout.faces),
                      .levels = narrow(layout.levels),
                      .descriptorOffset = narrow(sizeof(Ktx2Header) + (layout.levels * sizeof(Ktx2Level))),
                      .descriptorBytes = descriptor.totalBytes,
                      .pairBytes = narrow(pairs.size())};
    header.pairsOffset = header.descriptorOffset + header.descriptorBytes;

    // The smallest level is stored first.
    const std::int64_t alignment = std::lcm<std::int64_t>(layout.image.texelBytes(), 4);
    std::vector<Ktx2Level> index(layout.levels);
    for (std::int64_t level = layout.levels - 1, end = header.pairsOffset + header.pairBytes; level >= 0;
         --level) {
        const std::int64_t bytes = layout.imageAt(level).bytes() * layout.layers * layout.faces;
        index[level] = {divideRoundingUp(end, alignment) * alignment, bytes, bytes};
        end = index[level].offset + bytes;
    }
    output.writePlain(header);
    output.write(std::as_bytes(std::span(index)));
    output.writePlain(descriptor);
    for (int channel = 0; channel < layout.image.channels; ++channel)
        output.writePlain(describeSample(layout.image, written, channel));
    output.write(pairs);
    for (std::int64_t level = layout.levels - 1; level >= 0; --level) {
        std::vector<Subresource> images = layout.subresources();
        std::erase_if(images, [&](const Subresource& image) { return image.level != level; });
        output.write(std::string(index[level].offset - output.size(), '\0'));
        output.forEachSlab(dataset, images, [&](Bytes slab) { output.write(slab); });
    }
    return lostInTexture(given);
}

}  // namespace

Format ktx2Format() {
    return {
        .name = "KTX 2",
        .extensions = {"ktx2"},
        .recognises = [](const SharedFile&,
                         std::string_view head) { return head.starts_with("\xabKTX 20\xbb"); },
        .open = openKtx2,
        .writer = Writer{.extensions = {"ktx2"},
                         .holdsType = [](ScalarType type) { return bytesOf(type) <= 4; },
                         .objection = textureObjection,
                         .write = writeKtx2,
                         .holdsFacesAndLevels = true,
                         .colours = Writer::Colours::ByType},
    };
}

}  // namespace texelscope
