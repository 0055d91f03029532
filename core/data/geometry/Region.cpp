#include "core/data/geometry/Region.h"

#include <algorithm>

namespace texelscope {

Region Region::rounded(const Index3& cell) const {
    return {begin / cell * cell, (end + cell - Index3{1, 1, 1}) / cell * cell};
}

Region Region::united(const Region& other) const {
    if (empty() || other.empty()) return empty() ? other : *this;
    Region both;
    for (int axis = 0; axis < 3; ++axis) {
        both.begin[axis] = std::min(begin[axis], other.begin[axis]);
        both.end[axis] = std::max(end[axis], other.end[axis]);
    }
    return both;
}

Region Region::intersected(const Region& other) const {
    Region common;
    for (int axis = 0; axis < 3; ++axis) {
        common.begin[axis] = std::max(begin[axis], other.begin[axis]);
        common.end[axis] = std::min(end[axis], other.end[axis]);
    }
    return common;
}

std::vector<Region> splitAlong(const Region& region, int axis, std::int64_t thickness) {
    thickness = std::max<std::int64_t>(thickness, 1);
    std::vector<Region> pieces;
    for (std::int64_t at = region.begin[axis]; at < region.end[axis]; at += thickness) {
        Region& piece = pieces.emplace_back(region);
        piece.begin[axis] = at;
        piece.end[axis] = std::min(at + thickness, region.end[axis]);
    }
    return pieces;
}

std::vector<Region> splitIntoTiles(const Region& region, const Index3& tile) {
    std::vector<Region> tiles;
    for (const Region& slab : splitAlong(region, 2, tile.z))
        for (const Region& rows : splitAlong(slab, 1, tile.y))
            for (const Region& piece : splitAlong(rows, 0, tile.x)) tiles.push_back(piece);
    return tiles;
}

std::vector<Region> splitIntoSlabs(const Region& region, std::int64_t maxTexels) {
    std::vector<Region> slabs{region};
    for (int axis = 2; axis >= 0 && slabs.front().texels() > maxTexels; --axis) {
        std::vector<Region> thinner;
        for (const Region& slab : slabs) {
            const auto pieces = splitAlong(slab, axis, maxTexels / (slab.texels() / slab.size()[axis]));
            thinner.insert(thinner.end(), pieces.begin(), pieces.end());
        }
        slabs = std::move(thinner);
    }
    return slabs;
}

}  // namespace texelscope
