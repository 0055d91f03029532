#pragma once

#include "core/kernels/filters/SortingNetworks.h"
#include "core/kernels/filters/Window.h"
#include <cmath>
#include <vector>

namespace texelscope {

/// The least or the largest key in the ellipsoid that fills a window of odd sides.
struct BallFilter {
    constexpr Region inputsOf(const Region& region) const { return window.inputsOf(region); }
    Footprint footprint() const { return window.footprint(border); }

    /// How far the ellipsoid reaches along x in a row, or -1 if it misses the row.
    HOST_DEVICE int reachAt(int y, int z) const {
        const Int3& radius = window.before;
        const auto squared = [](int offset, int length) {
            return offset == 0 ? 0 : static_cast<double>(offset * offset) / (length * length);
        };
        // A texel that lies exactly on the surface is inside, in spite of rounding.
        const double rest = 1 + 1e-12 - squared(y, radius.y) - squared(z, radius.z);
        return rest < 0 ? -1 : static_cast<int>(radius.x * std::sqrt(rest));
    }

    /// The offsets of all the texels in the ellipsoid.
    std::vector<Int3> offsets() const {
        std::vector<Int3> inside;
        Window{{0, window.before.y, window.before.z}, {1, window.size.y, window.size.z}}.forEach(
            [&](const Int3& row) {
                const int reach = reachAt(row.y, row.z);
                for (int x = -reach; x <= reach; ++x) inside.push_back({x, row.y, row.z});
            });
        return inside;
    }

    template <class Keys>
    HOST_DEVICE auto operator()(const Keys& at, const Int3& texel) const {
        auto best = at(texel);
        for (int z = -window.before.z; z <= window.before.z; ++z)
            for (int y = -window.before.y; y <= window.before.y; ++y) {
                const int reach = reachAt(y, z);
                for (int x = -reach; x <= reach; ++x) {
                    const decltype(best) key = at(texel + Int3{x, y, z});
                    best = largest ? greater(best, key) : lesser(best, key);
                }
            }
        return best;
    }

    Window window;
    Border border;
    bool largest = false;
};

}  // namespace texelscope
