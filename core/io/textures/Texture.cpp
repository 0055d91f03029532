#include "core/io/textures/Texture.h"

#include "core/base/Text.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <cstring>

namespace texelscope {
namespace {

class TextureSource final : public Source {
public:
    TextureSource(TexelFormat format, Layout layout, std::vector<LevelPlace> levels)
        : m_format(std::move(format)), m_layout(std::move(layout)), m_levels(std::move(levels)) {}

    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override {
        m_levels.at(subresource.level).bytes->decoded({});
        Region blocks{.end = m_format.blocksIn(region.end)};
        for (int axis = 0; axis < 3; ++axis)
            blocks.begin[axis] = region.begin[axis] / m_format.blockSize[axis];
        const Index3 count = blocks.size();
        tbb::parallel_for(tbb::blocked_range<std::int64_t>(0, count.y * count.z), [&](const auto& rows) {
            std::vector<std::byte> packed(count.x * m_format.blockBytes);
            std::vector<std::byte> decoded(count.x * m_format.blockSize.product() * m_format.texelBytes());
            for (std::int64_t row = rows.begin(); row < rows.end(); ++row) {
                const Index3 first = blocks.begin + Index3{0, row % count.y, row / count.y};
                readBlocks(subresource, first, packed);
                m_format.decode(packed, decoded);
                copyOverlap(
                    {first * m_format.blockSize, (first + Index3{count.x, 1, 1}) * m_format.blockSize},
                    decoded, region, out);
            }
        });
    }

    void prepare(const Task& task) const override {
        for (const LevelPlace& level : m_levels) level.bytes->decoded(task);
    }

    HostBuffer blocks(const Subresource& subresource) const override {
        if (!m_format.isAsNamed) return {};
        const Index3 count = m_format.blocksIn(m_layout.imageAt(subresource.level).size);
        const HostBuffer all(count.product() * m_format.blockBytes);
        const bool hasPadding = m_levels.at(subresource.level).rowPitch != count.x * m_format.blockBytes;
        const std::int64_t parts = hasPadding ? count.y * count.z : 1;
        const std::int64_t partBytes = std::ssize(all.bytes()) / parts;
        for (std::int64_t row = 0; row < parts; ++row)
            readBlocks(subresource, {0, row % count.y, row / count.y},
                       all.bytes().subspan(row * partBytes, partBytes));
        return all;
    }

    HostBuffer blockAt(const Subresource& subresource, const Index3& texel) const override {
        const HostBuffer block(m_format.blockBytes);
        readBlocks(subresource, texel / m_format.blockSize, block.bytes());
        return block;
    }

private:
    void readBlocks(const Subresource& subresource, const Index3& first, WritableBytes out) const {
        const LevelPlace& level = m_levels.at(subresource.level);
        const std::int64_t rows = m_format.blocksIn(m_layout.imageAt(subresource.level).size).y;
        const std::int64_t image =
            (((subresource.layer * m_layout.frames) + subresource.frame) * m_layout.faces) + subresource.face;
        level.bytes->read((image * level.imagePitch) + (((first.z * rows) + first.y) * level.rowPitch) +
                              (first.x * m_format.blockBytes),
                          out);
    }

    void copyOverlap(const Region& from, Bytes texels, const Region& to, WritableBytes out) const {
        const Region common = from.intersected(to);
        const std::int64_t bytes = m_format.texelBytes();
        for (Index3 at = common.begin; at.z < common.end.z; ++at.z)
            for (at.y = common.begin.y; at.y < common.end.y; ++at.y)
                std::memcpy(&out[to.offsetOf(at) * bytes], &texels[from.offsetOf(at) * bytes],
                            common.size().x * bytes);
    }

    TexelFormat m_format;
    Layout m_layout;
    std::vector<LevelPlace> m_levels;
};

}  // namespace

TextureBuilder::TextureBuilder(TexelFormat format, const TextureCounts& counts)
    : m_format(std::move(format)) {
    const auto atLeastOne = [](std::int64_t count) { return std::max<std::int64_t>(count, 1); };
    const Index3 size{counts.size.x, atLeastOne(counts.size.y), atLeastOne(counts.size.z)};
    m_layout = {{size, std::ssize(m_format.channelNames), m_format.type},
                atLeastOne(counts.frames),
                atLeastOne(counts.layers),
                atLeastOne(counts.faces),
                atLeastOne(counts.levels)};
    checkedProduct(m_layout.checkedBytes(),
                   m_format.blockBytes);  // Padding cannot make any offset larger than this.
    const auto mostLevels = m_layout.fullMipCount();
    if (m_layout.levels > mostLevels)
        throw BadData(fmt::format("it claims {} mip levels, and {} texels allow {}.", m_layout.levels,
                                  formatSize(size), mostLevels));
    if (m_layout.faces > 1 && (m_layout.faces != 6 || size.x != size.y || size.z != 1))
        throw BadData(fmt::format("a cube map has 6 square faces, and this claims {} of {}.", m_layout.faces,
                                  formatSize(size)));
}

std::int64_t TextureBuilder::rowBytes(std::int64_t level, std::int64_t alignment) const {
    return divideRoundingUp(m_format.blocksIn(m_layout.imageAt(level).size).x * m_format.blockBytes,
                            alignment) *
           alignment;
}

std::int64_t TextureBuilder::imageBytes(std::int64_t level, std::int64_t rowAlignment) const {
    const Index3 blocks = m_format.blocksIn(m_layout.imageAt(level).size);
    return rowBytes(level, rowAlignment) * blocks.y * blocks.z;
}

Dataset TextureBuilder::dataset(std::vector<LevelPlace> levels) const {
    const std::string& first = m_format.channelNames.front();
    const bool isPicture = m_format.encoding.normalised || isFloat(m_format.type);
    return {.layout = m_layout,
            .channelNames = m_format.channelNames,
            .isColour = isPicture && (m_layout.image.channels > 1 || m_format.encoding.normalised) &&
                        first != "depth",
            .encoding = m_format.encoding,
            .source = std::make_shared<TextureSource>(m_format, m_layout, std::move(levels))};
}

}  // namespace texelscope
