#pragma once

#include "core/data/sources/ReadCache.h"
#include "core/data/sources/Source.h"
#include "core/io/formats/czi/CziFile.h"

namespace texelscope {

/// The subblocks of one scene as an image. The tiles of a mosaic are painted in the order of their numbers,
/// and what none covers is zero.
class CziScene final : public Source {
public:
    /// One of the file's channels, which is several of the image's if it is in colour.
    struct Channel {
        CziPixels pixels;
        std::int64_t first = 0;
    };

    /// Throws BadData if the subblocks make no image.
    explicit CziScene(std::vector<CziSubblock> subblocks);

    const Layout& layout() const { return m_layout; }
    /// The channels by their indices in the file.
    const std::map<std::int64_t, Channel>& channels() const { return m_channels; }
    /// The file's X, Y and Z of the first texel, and its T of the first frame.
    const Index3& corner() const { return m_bounds.begin; }
    std::int64_t firstFrame() const { return m_firstFrame; }
    /// How many of the file's pixels one texel of level 0 spans. A reconstruction may be finer than they are.
    double scale() const { return m_scale; }
    /// What distinguishes each layer, as in "H=2".
    std::vector<std::string> layerNames() const;

    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override;
    Index3 chunkSize() const override { return m_chunkSize; }

private:
    /// One plane of a subblock, and where it lies in its level.
    struct Tile {
        std::size_t subblock = 0;
        std::int64_t plane = 0;
        std::int64_t channel = 0;
        Region box;
    };
    /// The layer, the frame and z.
    using Plane = std::array<std::int64_t, 3>;
    using Level = std::map<Plane, std::vector<Tile>>;

    /// How many texels of level 0 one of a subblock's spans.
    std::int64_t factorOf(const CziSubblock& subblock) const;
    void measure();
    void addTiles(std::size_t index, Level& level) const;
    /// The part of a tile within some rows, in the image's type.
    HostBuffer rowsOf(const Tile& tile, const Region& rows) const;
    void readPlane(std::span<const Tile> tiles, const Region& region, WritableBytes out) const;

    std::vector<CziSubblock> m_subblocks;
    double m_scale = 1;
    Region m_bounds;
    std::int64_t m_firstFrame = 0;
    std::map<std::int64_t, Channel> m_channels;
    /// The index of each layer, by its places along the dimensions that have no meaning of their own here.
    std::map<std::map<char, std::int64_t>, std::int64_t> m_layers;
    std::vector<Level> m_levels;
    Layout m_layout;
    Index3 m_chunkSize{1, 1, 1};
    ReadCache m_cache;
};

}  // namespace texelscope
