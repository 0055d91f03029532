#include "core/io/formats/dds/Dds.h"

#include "core/io/formats/Formats.h"
#include "core/io/textures/FormatNames.h"
#include "core/io/textures/RareFormats.h"
#include "core/io/textures/Texture.h"

#include <fmt/format.h>

#include "core/io/textures/Astc.h"
#include <bit>

namespace texelscope {
namespace {

/// How the images follow the header. Each face or layer has all of its levels before the next one starts.
struct DdsStorage {
    TextureCounts counts;
    /// Some writers store levels of one texel beyond the last that the size allows.
    std::int64_t extraLevels = 0;
    std::int64_t rowAlignment = 1;

    std::int64_t chainBytes(const TextureBuilder& texture) const {
        const std::int64_t levels = texture.layout().levels;
        std::int64_t bytes = extraLevels * texture.imageBytes(levels - 1, rowAlignment);
        for (std::int64_t level = 0; level < levels; ++level)
            bytes += texture.imageBytes(level, rowAlignment);
        return bytes;
    }

    bool fills(const TexelFormat& format, std::int64_t bytes) const {
        const TextureBuilder texture(format, counts);
        return bytes % texture.images() == 0 && bytes / texture.images() == chainBytes(texture);
    }
};

/// The storage that the header states, unless a known fault of writers explains the file's size exactly and
/// the header does not.
DdsStorage storageOfDds(const DdsHeader& header, const TexelFormat& format, TextureCounts counts,
                        std::int64_t bytes) {
    const Index3& size = counts.size;
    const auto wholeChain = static_cast<std::int64_t>(
        std::bit_width(static_cast<std::uint64_t>(std::max({size.x, size.y, size.z, std::int64_t{1}}))));
    const std::int64_t statedLevels = std::exchange(counts.levels, std::min(counts.levels, wholeChain));
    const DdsStorage stated{counts};
    const TextureBuilder texture(format, counts);
    const bool isMipmapped = (header.caps & dds::mipmapped) != 0;

    std::vector<DdsStorage> choices{stated};
    if (statedLevels > wholeChain && statedLevels < 32)
        choices.push_back({counts, statedLevels - wholeChain});
    // The array size may count faces where it should count cubes.
    if (counts.faces == 6 && counts.layers % 6 == 0 && counts.layers > 0)
        choices.push_back({{size, counts.layers / 6, 6, counts.levels}});
    if (isMipmapped || texture.images() > 1)
        choices.push_back({{size, counts.layers, counts.faces, wholeChain}});
    if (!isMipmapped && texture.images() == 1) choices.push_back({{size}});
    // Too many writers get the pitch wrong for it to count by itself.
    if (header.pitch == texture.rowBytes(0, 4)) choices.push_back({counts, 0, 4});
    for (const DdsStorage& choice : choices)
        if (choice.fills(format, bytes)) return choice;
    return stated;
}

TextureCounts countsOfDds(const DdsHeader& header, const std::optional<Dx10Header>& dx10,
                          Warnings& warnings) {
    const bool isCube = (header.shapeCaps & dds::cube) != 0 || (dx10 && (dx10->flags & dds::dx10Cube) != 0);
    const bool isVolume =
        dx10 ? dx10->dimension == dds::dx10Volume
             : (header.shapeCaps & dds::volume) != 0 || (!isCube && (header.flags & dds::depthPresent) != 0);
    TextureCounts counts{{header.width, header.height, isVolume ? header.depth : 1},
                         dx10 ? dx10->arraySize : 1,
                         isCube ? 6 : 1,
                         header.levels};
    if (const int present = std::popcount(header.shapeCaps & dds::allFaces);
        !dx10 && isCube && present > 0 && present < 6) {
        counts.faces = 1;
        counts.layers = present;
        warnings.push_back(
            {WarningKind::Irregular,
             fmt::format("The cube map has only {} of its faces, which are shown as layers.", present)});
    }
    return counts;
}

std::vector<Dataset> openDds(const SharedFile& file, const OpenOptions& /*options*/) {
    const auto header = readHeader<DdsHeader>(*file, 0);
    std::int64_t offset = sizeof header;
    std::optional<Dx10Header> dx10;
    TexelFormat format;
    if (usesCode(header.pixels) && header.pixels.code == dds::dx10) {
        dx10 = readHeader<Dx10Header>(*file, offset);
        offset += sizeof(Dx10Header);
        format = texelFormatNamed(withAstcRange(dxgiFormatName(dx10->format), *file, offset));
        format.encoding.premultiplied = dx10->alphaMode % 8 == dds::dx10Premultiplied;
    } else if (!usesCode(header.pixels) && (header.pixels.flags & dds::palette) != 0) {
        constexpr std::int64_t paletteBytes = 1024;
        file->require(offset, paletteBytes, "the palette");
        format = paletteFormat(file->text(offset, paletteBytes), header.pixels.bits == 16);
        offset += paletteBytes;
    } else {
        format = legacyTexelFormat(header);
    }

    Warnings warnings;
    const DdsStorage storage =
        storageOfDds(header, format, countsOfDds(header, dx10, warnings), file->size() - offset);
    const TextureBuilder texture(format, storage.counts);
    const std::int64_t chainBytes = storage.chainBytes(texture);
    file->require(offset, chainBytes * texture.images(), "the texels");
    std::vector<LevelPlace> levels;
    for (std::int64_t level = 0; level < texture.layout().levels; ++level) {
        const std::int64_t bytes = texture.imageBytes(level, storage.rowAlignment);
        levels.push_back(
            {bytesInPlace(file, offset, bytes), texture.rowBytes(level, storage.rowAlignment), chainBytes});
        offset += bytes;
    }
    if (header.levels > 0 && header.levels != texture.layout().levels)
        warnings.push_back(
            {WarningKind::Irregular,
             fmt::format("The header gives {} as the number of mip levels, and the file has {}.",
                         header.levels, texture.layout().levels)});

    Dataset dataset = texture.dataset(std::move(levels));
    dataset.metadata = {{"header", dx10 ? "DX10" : "Direct3D 9"}};
    if (dx10 && dx10->alphaMode % 8 < dds::alphaModes.size())
        dataset.metadata.push_back({"alpha mode", std::string(dds::alphaModes.at(dx10->alphaMode % 8))});
    if (!format.encoding.swizzle.empty()) dataset.metadata.push_back({"swizzle", format.encoding.swizzle});
    dataset.warnings = std::move(warnings);
    return {dataset};
}

}  // namespace

Format ddsFormat() {
    return {
        .name = "DDS",
        .extensions = {"dds"},
        .recognises = [](const SharedFile&, std::string_view head) { return head.starts_with("DDS "); },
        .open = openDds,
        .writer = ddsWriter(),
    };
}

}  // namespace texelscope
