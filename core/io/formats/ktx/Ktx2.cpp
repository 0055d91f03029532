#include "core/io/formats/ktx/Ktx2.h"

#include "core/io/formats/Formats.h"
#include "core/io/formats/ktx/Ktx.h"
#include "core/io/store/Stream.h"
#include "core/io/textures/FormatDescriptor.h"
#include "core/io/textures/FormatNames.h"
#include "core/io/textures/Texture.h"

#include "core/io/formats/basis/BasisLz.h"
#include "core/io/formats/basis/Huffman.h"
#include "core/io/textures/Astc.h"
#include <fmt/core.h>
#include <zstd.h>

namespace texelscope {
namespace {

enum Supercompression : std::uint8_t { NoSupercompression, BasisLz, Zstandard, Zlib };

SharedBytes levelBytes(const SharedFile& file, const Ktx2Level& level, std::uint32_t supercompression,
                       std::int64_t size) {

    if (supercompression == NoSupercompression) return bytesInPlace(file, level.offset, size);
    file->require(level.offset, level.bytes, "a compressed level");
    // Zstandard spends at least 4 bytes on each block of 128 KiB.
    if (size / (supercompression == Zlib ? maxDeflateRatio : 1 << 15) > level.bytes)
        throw Damaged(fmt::format(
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

/// The name of a format of Basis Universal, which only the descriptor gives. Nothing for any other.
std::optional<std::string> basisNameOf(const File& file, const Ktx2Header& header,
                                       const FormatDescriptor& descriptor) {
    constexpr int etc1sModel = 163;
    constexpr int uastcModel = 166;
    constexpr int packedHdrModel = 168;
    if (header.format != 0) return std::nullopt;
    if (descriptor.model == packedHdrModel)
        throw BadData("it is encoded as supercompressed UASTC HDR 6x6, which is not supported. Transcode it "
                      "to ASTC or BC6H first, for example with ktx transcode.");
    if (descriptor.model != etc1sModel && descriptor.model != uastcModel) return std::nullopt;
    // A sample has 16 bytes, and the low half of its fourth names its channels.
    const int channels =
        readHeader<std::uint8_t>(file, header.descriptorOffset + std::int64_t{sizeof descriptor} + 3) % 16;
    const std::string_view transfer = descriptor.transfer == 2 ? "SRGB" : "UNORM";
    if (descriptor.model == uastcModel) {
        constexpr std::array names{"RGB", "RGBA", "RGBA", "RGBA", "R", "RRRG", "RG"};
        return fmt::format("UASTC_{}_{}", channels < std::ssize(names) ? names.at(channels) : "RGBA",
                           transfer);
    }
    const bool hasTwoSlices = descriptor.blockBytes >= sizeof descriptor - 4 + 32;
    const std::array names = channels == 0 ? std::array{"RGB", "RGBA"} : std::array{"R", "RG"};
    return fmt::format("ETC1S_{}_{}", names.at(hasTwoSlices ? 1 : 0), transfer);
}

Ktx2Level levelEntry(const File& file, std::int64_t level) {
    const auto entry = readHeader<Ktx2Level>(
        file, static_cast<std::int64_t>(sizeof(Ktx2Header) + (level * sizeof(Ktx2Level))));
    if (entry.offset < 0 || entry.bytes < 0) throw BadData("its index of levels is damaged.");
    return entry;
}

std::vector<LevelPlace> etc1sLevels(const SharedFile& file, const Ktx2Header& header,
                                    const TextureBuilder& texture) {
    struct Global {
        std::uint16_t endpointCount, selectorCount;
        std::uint32_t endpointBytes, selectorBytes, tableBytes, extensionBytes;
    };
    struct ImageEntry {
        std::uint32_t flags, offset, bytes, secondOffset, secondBytes;
    };
    auto offset = static_cast<std::int64_t>(std::min<std::uint64_t>(header.globalOffset, file->size()));
    const auto global = readHeader<Global>(*file, offset);
    offset += sizeof global;
    std::vector<std::vector<BasisLzImage>> images(texture.layout().levels);
    for (std::int64_t level = 0; level < std::ssize(images); ++level) {
        const Ktx2Level place = levelEntry(*file, level);
        file->require(place.offset, place.bytes, "a compressed level");
        for (std::int64_t count = texture.images() * texture.layout().imageAt(level).size.z; count > 0;
             --count, offset += sizeof(ImageEntry)) {
            const auto entry = readHeader<ImageEntry>(*file, offset);
            images[level].push_back({{{{place.offset + entry.offset, entry.bytes},
                                       {place.offset + entry.secondOffset, entry.secondBytes}}},
                                     (entry.flags & 2U) != 0});
        }
    }
    const auto next = [&](std::int64_t bytes) {
        return FileRange{std::exchange(offset, offset + bytes), bytes};
    };
    return basisLzLevels(file,
                         {global.endpointCount, global.selectorCount, next(global.endpointBytes),
                          next(global.selectorBytes), next(global.tableBytes)},
                         texture, images);
}

std::vector<Dataset> openKtx2(const SharedFile& file, const OpenOptions& /*options*/) {
    const auto header = readHeader<Ktx2Header>(*file, 0);
    const auto descriptor = readHeader<FormatDescriptor>(*file, header.descriptorOffset);
    std::string name = basisNameOf(*file, header, descriptor).value_or(vulkanFormatName(header.format));
    if (header.supercompression > Zlib)
        throw BadData(fmt::format(
            "its supercompression, scheme {}, is not supported. Export it with Zstandard or none.",
            header.supercompression));
    if ((header.supercompression == BasisLz) != name.starts_with("ETC1S")) failInBasisLz();

    const KtxPairs pairs(*file, header.pairsOffset, header.pairBytes, false);
    if (header.supercompression == NoSupercompression)
        name = withAstcRange(name, *file, levelEntry(*file, 0).offset);
    TexelFormat format = pairs.swizzle(texelFormatNamed(name));
    descriptor.describe(format.encoding);
    const TextureBuilder texture(
        format, {{header.width, header.height, header.depth}, header.layers, header.faces, header.levels});
    std::vector<LevelPlace> levels;
    if (header.supercompression == BasisLz) levels = etc1sLevels(file, header, texture);
    for (std::int64_t level = std::ssize(levels); level < texture.layout().levels; ++level)
        levels.push_back({levelBytes(file, levelEntry(*file, level), header.supercompression,
                                     texture.imageBytes(level) * texture.images()),
                          texture.rowBytes(level), texture.imageBytes(level)});
    Dataset dataset = texture.dataset(std::move(levels));
    dataset.metadata = {
        {"supercompression", std::array{"none", "BasisLZ", "Zstandard", "zlib"}.at(header.supercompression)}};
    pairs.describe(dataset);
    return {dataset};
}

}  // namespace

Format ktx2Format() {
    return {
        .name = "KTX 2",
        .extensions = {"ktx2"},
        .recognises = [](const SharedFile&,
                         std::string_view head) { return head.starts_with("\xabKTX 20\xbb"); },
        .open = openKtx2,
        .writer = ktx2Writer(),
    };
}

}  // namespace texelscope
