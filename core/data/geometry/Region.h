#pragma once

#include "core/base/Vector3.h"

#include <vector>

namespace texelscope {

/// A half-open box of texels.
struct Region {
    Index3 begin;
    Index3 end;

    static constexpr Region whole(const Index3& size) { return {{}, size}; }
    static constexpr Region texel(const Index3& at) { return {at, at + Index3{1, 1, 1}}; }

    constexpr Index3 size() const { return end - begin; }
    constexpr std::int64_t texels() const { return size().product(); }
    constexpr bool empty() const { return end.x <= begin.x || end.y <= begin.y || end.z <= begin.z; }

    /// How many texels precede `at` when the region is stored densely, x fastest.
    constexpr std::int64_t offsetOf(const Index3& at) const {
        return (((at.z - begin.z) * size().y + (at.y - begin.y)) * size().x) + (at.x - begin.x);
    }

    constexpr Region shifted(const Index3& by) const { return {begin + by, end + by}; }
    /// This region in coordinates that start at the first texel of `outer`.
    constexpr Region within(const Region& outer) const { return shifted(Index3() - outer.begin); }
    /// This region, grown outwards to multiples of `cell` along each axis. The region must not start below
    /// zero.
    Region rounded(const Index3& cell) const;
    Region intersected(const Region& other) const;
    /// The smallest region that holds both. An empty region adds nothing.
    Region united(const Region& other) const;
    bool contains(const Region& other) const { return intersected(other) == other; }
    bool operator==(const Region&) const = default;
};

/// Cuts a region across one axis into parts that are at most `thickness` texels thick.
std::vector<Region> splitAlong(const Region& region, int axis, std::int64_t thickness);

std::vector<Region> splitIntoTiles(const Region& region, const Index3& tile);

/// Cuts a region into slabs of at most `maxTexels` that follow each other in storage order.
std::vector<Region> splitIntoSlabs(const Region& region, std::int64_t maxTexels);

}  // namespace texelscope
