#include "core/io/formats/Formats.h"
#include "core/io/formats/basis/BasisLz.h"
#include "core/io/formats/basis/Huffman.h"
#include <algorithm>
#include <fmt/core.h>

namespace texelscope {

namespace {

/// A little-endian number of any length, with no alignment.
template <std::size_t Count>
struct Packed {
    std::int64_t operator()() const {
        std::int64_t value = 0;
        for (std::size_t index = 0; index < Count; ++index)
            value |= std::int64_t{bytes[index]} << (8 * index);
        return value;
    }

    std::array<std::uint8_t, Count> bytes;
};

struct BasisHeader {
    enum Flag : std::uint8_t { IsFlipped = 2, HasAlpha = 4, SharesCodebooks = 8, IsSrgb = 16 };
    enum Type : std::uint8_t { Pictures, Array, Cubes, Video, Volume };

    bool has(Flag flag) const { return (flags() & flag) != 0; }
    bool isEtc1s() const { return format() == 0; }

    Packed<2> signature, version, headerBytes, headerChecksum;
    Packed<4> dataBytes;
    Packed<2> dataChecksum;
    Packed<3> slices, images;
    Packed<1> format;
    Packed<2> flags;
    Packed<1> type;
    Packed<3> frameMicroseconds;
    std::array<Packed<4>, 3> unused;
    Packed<2> endpointCount;
    Packed<4> endpointsOffset;
    Packed<3> endpointsBytes;
    Packed<2> selectorCount;
    Packed<4> selectorsOffset;
    Packed<3> selectorsBytes;
    Packed<4> tablesOffset, tablesBytes, slicesOffset, extensionOffset, extensionBytes;
};

struct BasisSlice {
    enum Flag : std::uint8_t { IsAlpha = 1, IsKeyFrame = 2 };

    Packed<3> image;
    Packed<1> level, flags;
    Packed<2> width, height, columns, rows;
    Packed<4> offset, bytes;
    Packed<2> checksum;
};

/// One picture of the file, with its mip levels.
struct BasisImage {
    bool isLike(const BasisImage& other) const {
        return size == other.size && levels.size() == other.levels.size();
    }

    Index3 size;
    std::vector<BasisLzImage> levels;
};

std::string basisFormatName(const BasisHeader& header) {
    const std::string_view channels = header.has(BasisHeader::HasAlpha) ? "RGBA" : "RGB";
    const std::string_view transfer = header.has(BasisHeader::IsSrgb) ? "SRGB" : "UNORM";
    constexpr std::array astcSizes{"4x4",  "5x4",  "5x5", "6x5",  "6x6",   "8x5",   "8x6",
                                   "10x5", "10x6", "8x8", "10x8", "10x10", "12x10", "12x12"};
    constexpr std::int64_t firstAstc = 19;
    const std::int64_t number = header.format();
    if (number < 2) return fmt::format("{}_{}_{}", header.isEtc1s() ? "ETC1S" : "UASTC", channels, transfer);
    if (number < 4) return number == 2 ? "ASTC_4x4_SFLOAT" : "ASTC_6x6_SFLOAT";
    if (number >= firstAstc && number < firstAstc + std::ssize(astcSizes))
        return fmt::format("ASTC_{}_{}", astcSizes.at(number - firstAstc), transfer);
    throw BadData(fmt::format(
        "it is encoded as {}, which is not supported. Encode it as ETC1S, UASTC or plain ASTC.",
        number == 4 ? "supercompressed UASTC HDR 6x6" : "XUASTC or a later format of Basis Universal"));
}

std::vector<BasisImage> basisImagesOf(const File& file, const BasisHeader& header) {
    file.require(header.slicesOffset(), header.slices() * std::int64_t{sizeof(BasisSlice)},
                 "the list of slices");
    std::vector<BasisSlice> slices(header.slices());
    file.read(header.slicesOffset(), std::as_writable_bytes(std::span(slices)));
    std::vector<BasisImage> images;
    for (const BasisSlice& slice : slices) {
        const FileRange range{slice.offset(), slice.bytes()};
        if (header.isEtc1s() && (slice.flags() & BasisSlice::IsAlpha) != 0 && !images.empty()) {
            images.back().levels.back().slices[1] = range;
            continue;
        }
        if (slice.level() == 0) images.push_back({{slice.width(), slice.height(), 1}});
        if (images.empty() || slice.level() != std::ssize(images.back().levels)) failInBasisLz();
        images.back().levels.push_back(
            {{range}, header.type() == BasisHeader::Video && (slice.flags() & BasisSlice::IsKeyFrame) == 0});
    }
    if (images.empty()) failInBasisLz();
    return images;
}

/// A level of blocks that the file stores as they are, each image at a place of its own.
LevelPlace gatheredLevel(const SharedFile& file, const TextureBuilder& texture, std::int64_t level,
                         const std::vector<BasisLzImage>& images) {
    const std::int64_t total = texture.imageBytes(level) * texture.images();
    const std::int64_t each = total / std::ssize(images);
    for (const BasisLzImage& image : images) file->require(image.slices[0].offset, each, "a slice");
    const auto read = [=](WritableBytes out, const Task& /*task*/) {
        for (std::int64_t index = 0; const BasisLzImage& image : images)
            file->read(image.slices[0].offset, out.subspan(each * index++, each));
    };
    return {bytesDecodedOnce(total, read), texture.rowBytes(level), texture.imageBytes(level)};
}

TextureCounts basisCountsOf(const BasisHeader& header, std::span<const BasisImage> images) {
    const std::int64_t count = std::ssize(images);
    TextureCounts counts{.size = images.front().size, .levels = std::ssize(images.front().levels)};
    if (header.type() == BasisHeader::Cubes && count % 6 == 0)
        std::tie(counts.layers, counts.faces) = std::pair(count / 6, 6);
    else if (header.type() == BasisHeader::Video)
        counts.frames = count;
    else if (header.type() == BasisHeader::Volume &&
             counts.levels == 1)  // Mips keep all slices, so a volume with mips is layers.
        counts.size.z = count;
    else
        counts.layers = count;
    return counts;
}

Dataset basisDatasetOf(const SharedFile& file, const BasisHeader& header,
                       std::span<const BasisImage> images) {
    const TextureBuilder texture(texelFormatNamed(basisFormatName(header)), basisCountsOf(header, images));
    std::vector<std::vector<BasisLzImage>> byLevel(texture.layout().levels);
    for (const BasisImage& image : images)
        for (std::size_t level = 0; level < byLevel.size(); ++level)
            byLevel[level].push_back(image.levels[level]);
    std::vector<LevelPlace> levels;
    if (header.isEtc1s())
        levels = basisLzLevels(file,
                               {static_cast<int>(header.endpointCount()),
                                static_cast<int>(header.selectorCount()),
                                {header.endpointsOffset(), header.endpointsBytes()},
                                {header.selectorsOffset(), header.selectorsBytes()},
                                {header.tablesOffset(), header.tablesBytes()}},
                               texture, byLevel);
    while (levels.size() < byLevel.size())
        levels.push_back(gatheredLevel(file, texture, std::ssize(levels), byLevel[levels.size()]));

    Dataset dataset = texture.dataset(std::move(levels));
    if (header.has(BasisHeader::IsFlipped) && dataset.layout.faces == 1)
        dataset.geometry.direction.y = {0, -1, 0};
    if (dataset.layout.frames == 1 || header.frameMicroseconds() == 0) return dataset;
    dataset.timeUnit = "ms";
    for (std::int64_t frame = 0; frame < dataset.layout.frames; ++frame)
        dataset.frameTimes.push_back(static_cast<double>(frame * header.frameMicroseconds()) / 1000);
    return dataset;
}

/// Opens a .basis file. Pictures of different sizes are datasets of their own.
std::vector<Dataset> openBasis(const SharedFile& file, const OpenOptions& /*options*/) {
    const auto header = readHeader<BasisHeader>(*file, 0);
    file->require(sizeof header, header.dataBytes(), "the texture data");
    if (header.has(BasisHeader::SharesCodebooks))
        throw BadData("its codebooks are in another file, which it does not name. Encode it with its own.");
    const std::vector<BasisImage> images = basisImagesOf(*file, header);
    if (std::ranges::all_of(images, std::bind_front(&BasisImage::isLike, &images.front())))
        return {basisDatasetOf(file, header, images)};
    if (header.type() != BasisHeader::Pictures) failInBasisLz();
    std::vector<Dataset> datasets;
    for (const BasisImage& image : images) {
        datasets.push_back(basisDatasetOf(file, header, {&image, 1}));
        datasets.back().name = fmt::format("image {}", datasets.size() - 1);
    }
    return datasets;
}

}  // namespace

Format basisFormat() {
    return {.name = "Basis Universal",
            .extensions = {"basis"},
            .recognises =
                [](const SharedFile&, std::string_view head) {
                    return head.starts_with("sB") && head.size() > 5 && head[4] == sizeof(BasisHeader) &&
                           head[5] == 0;
                },
            .open = openBasis,
            .prefersFirst = true};
}

}  // namespace texelscope
