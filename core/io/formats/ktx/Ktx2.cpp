#include "core/io/formats/ktx/Ktx2.h"

#include "core/io/formats/Formats.h"
#include "core/io/formats/ktx/Ktx.h"
#include "core/io/store/Stream.h"
#include "core/io/textures/FormatDescriptor.h"
#include "core/io/textures/FormatNames.h"
#include "core/io/textures/Texture.h"

#include <fmt/core.h>
#include <zstd.h>

namespace texelscope {
namespace {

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

    const KtxPairs pairs(*file, header.pairsOffset, header.pairBytes, false);
    std::string name = vulkanFormatName(header.format);
    if (header.supercompression == NoSupercompression)
        name = withAstcRange(name, *file, readHeader<Ktx2Level>(*file, sizeof header).offset);
    TexelFormat format = pairs.swizzle(texelFormatNamed(name));
    descriptor.describe(format.encoding);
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
