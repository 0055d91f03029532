#pragma once

#include "core/kernels/Address.h"
#include <functional>

namespace texelscope {

/// Which texels of an input a region of an operation's result depends on. Every operation declares one, and
/// bricks, previews, cluster blocks and memory estimates follow from it.
class Footprint {
public:
    /// The kinds of footprint, in the order of how far they reach.
    enum class Kind : std::uint8_t { Point, Halo, Mapped, Axis, Frames, Whole };

    /// A footprint of the region's own texels. An input that has one texel along an axis is broadcast along
    /// it.
    static Footprint point() { return {Kind::Point, Address::Clamp, broadcast}; }
    /// A footprint of the region's own texels in each frame of the input. The operation is applied once for
    /// each frame, onto one result.
    static Footprint frames() { return {Kind::Frames, Address::Clamp, broadcast}; }
    /// A footprint of the region's own texels, with `before` more ahead of them and `after` more past them.
    static Footprint halo(const Index3& before, const Index3& after, Address border) {
        return {Kind::Halo, border, [=](const Region& region, const Index3&) {
                    return Region{region.begin - before, region.end + after};
                }};
    }
    /// A footprint of the box that a function gives for the region.
    static Footprint mapped(const std::function<Region(const Region&)>& boxOf, Address border) {
        return {Kind::Mapped, border, [boxOf](const Region& region, const Index3&) { return boxOf(region); }};
    }
    /// The footprint of the whole length of one axis. The operation may be applied to parts of that length in
    /// turn, onto one result.
    static Footprint along(int axis) {
        return {Kind::Axis, Address::Clamp, [axis](Region region, const Index3& size) {
                    region.begin[axis] = 0;
                    region.end[axis] = size[axis];
                    return region;
                }};
    }
    static Footprint whole() {
        return {Kind::Whole, Address::Clamp,
                [](const Region&, const Index3& size) { return Region::whole(size); }};
    }

    Kind kind() const { return m_kind; }

    /// The box inside an input of that size which holds every texel that is read.
    Region reachOf(const Region& region, const Index3& size) const {
        return texelscope::reachOf(m_boxOf(region, size), size, m_border);
    }

    /// The box of input for a brick. It is the reach, but where the border wraps it goes beyond the image,
    /// and is to be filled from the opposite side. A box that is cut inside the image has the halo that the
    /// region needs, so its cut is never taken for an edge.
    Region brickOf(const Region& region, const Index3& size) const {
        const Region read = m_boxOf(region, size);
        Region box = texelscope::reachOf(read, size, m_border);
        for (int axis = 0; axis < 3 && m_border == Address::Wrap; ++axis) {
            if (read.size()[axis] >= size[axis]) continue;
            box.begin[axis] = read.begin[axis];
            box.end[axis] = read.end[axis];
        }
        return box;
    }

private:
    using BoxOf = std::function<Region(const Region&, const Index3&)>;

    Footprint(Kind kind, Address border, BoxOf boxOf)
        : m_kind(kind), m_border(border), m_boxOf(std::move(boxOf)) {}

    static Region broadcast(Region region, const Index3& size) {
        for (int axis = 0; axis < 3; ++axis) {
            if (size[axis] > 1) continue;
            region.begin[axis] = 0;
            region.end[axis] = 1;
        }
        return region;
    }

    Kind m_kind;
    Address m_border;
    BoxOf m_boxOf;
};

/// What an operation that goes texel by texel computes on.
enum class Reads : std::uint8_t {
    /// Values as floats, or as doubles for a result of float64.
    Values,
    Doubles,
    /// Unsigned keys in the order of the values, for a result that keeps the input's type.
    Keys
};

}  // namespace texelscope
