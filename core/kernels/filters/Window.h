#pragma once

#include "core/kernels/Address.h"
#include "core/kernels/filters/Footprint.h"

namespace texelscope {

/// What lies beyond the edges of an operation's input.
struct Border {
    Address mode = Address::Clamp;
    /// The fill, which is a value and not a stored number.
    double fill = 0;
};

/// The box of input that one texel of a result depends on.
struct Window {
    /// A window that is centred as in SciPy: an even size has one more texel before its centre than after.
    static constexpr Window centred(const Int3& size) { return {{size.x / 2, size.y / 2, size.z / 2}, size}; }

    /// The box that a region reads, which may reach beyond the image.
    constexpr Region inputsOf(const Region& region) const {
        return {region.begin - before.as<std::int64_t>(),
                region.end + (size - before - Int3{1, 1, 1}).as<std::int64_t>()};
    }

    Footprint footprint(const Border& border) const {
        return Footprint::halo(before.as<std::int64_t>(), (size - before - Int3{1, 1, 1}).as<std::int64_t>(),
                               border.mode);
    }

    /// Visits each offset from the texel, with x fastest.
    template <class Visitor>
    HOST_DEVICE void forEach(const Visitor& visit) const {
        for (int z = -before.z; z < size.z - before.z; ++z)
            for (int y = -before.y; y < size.y - before.y; ++y)
                for (int x = -before.x; x < size.x - before.x; ++x) visit(Int3{x, y, z});
    }

    bool operator==(const Window&) const = default;

    Int3 before;
    Int3 size{1, 1, 1};
};

/// A box of one channel in dense memory, with any border already applied. Operations read it by coordinates.
template <class Value>
struct Brick {
    constexpr Value& operator()(const Int3& texel) const {
        return values[((((texel.z - begin.z) * size.y) + texel.y - begin.y) * size.x) + texel.x - begin.x];
    }

    Value* values = nullptr;
    Int3 begin;
    Int3 size;
    /// The border's fill value.
    Value fill{};
};

/// Halves a tile of the result until the brick that it needs has at most `maxTexels` texels, or until that no
/// longer helps.
template <class Operation>
Index3 tileWithin(std::int64_t maxTexels, Index3 tile, const Operation& operation) {
    const auto needed = [&](const Index3& size) {
        return operation.inputsOf(Region::whole(size)).size().template as<double>().product();
    };
    while (needed(tile) > static_cast<double>(maxTexels)) {
        int longest = tile.y > tile.z ? 1 : 2;
        if (tile.x > tile[longest]) longest = 0;
        Index3 smaller = tile;
        smaller[longest] = divideRoundingUp<std::int64_t>(tile[longest], 2);
        if (needed(smaller) > 0.9 * needed(tile)) break;
        tile = smaller;
    }
    return tile;
}

}  // namespace texelscope
