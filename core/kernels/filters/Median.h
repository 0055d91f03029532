#pragma once

#include "core/kernels/filters/SortingNetworks.h"
#include "core/kernels/filters/Window.h"

#include <type_traits>

namespace texelscope {

/// The key of rank count / 2 in any window.
struct Median {
    constexpr Region inputsOf(const Region& region) const { return window.inputsOf(region); }
    Footprint footprint() const { return window.footprint(border); }

    /// The side of a window that MedianColumn can take, which is 3 or 5. 0 for any other window.
    constexpr int sideOfNetwork() const {
        return window.size == Int3{3, 3, 3} || window.size == Int3{5, 5, 5} ? window.size.x : 0;
    }

    /// Bisects the keys, which needs no memory. Each pass moves one bound to a key that is in the window, so
    /// there are about as many passes as the count has bits.
    template <class Keys>
    HOST_DEVICE auto operator()(const Keys& at, const Int3& texel) const {
        using Key = std::remove_cvref_t<decltype(at(texel))>;
        const auto rank = static_cast<unsigned int>(window.size.product() / 2);
        Key low = at(texel);
        Key high = low;
        window.forEach([&](const Int3& offset) {
            const Key key = at(texel + offset);
            low = lesser(low, key);
            high = greater(high, key);
        });
        while (differ(low, high)) {
            const Key pivot = low + ((high - low) / 2);
            Key count{};
            Key below = low;
            Key above = high;
            window.forEach([&](const Int3& offset) {
                const Key key = at(texel + offset);
                count = key <= pivot ? count + 1 : count;
                below = key <= pivot ? greater(below, key) : below;
                above = key <= pivot ? above : lesser(above, key);
            });
            high = count > rank ? below : high;
            low = count > rank ? low : above;
        }
        return low;
    }

    template <class Key>
    HOST_DEVICE static bool differ(const Key& one, const Key& other) {
        if constexpr (std::is_integral_v<Key>)
            return one != other;
        else
            return __builtin_memcmp(&one, &other, sizeof one) != 0;
    }

    Window window;
    Border border;
};

/// The medians of cubes of 3 or 5, along a column in z. Each plane of the window is sorted once, and two
/// neighbours share the merging of the planes that both have, as in Adams's separable sorting networks.
template <class Key, int Side>
class MedianColumn {
public:
    /// Takes the first Side - 1 planes. `nextPlane()` moves on by one, and gives a function that reads it.
    template <class NextPlane>
    ALWAYS_INLINE explicit MedianColumn(const NextPlane& nextPlane) {
        UNROLL
        for (int index = 0; index < Side - 1; ++index) m_planes[index] = sortedPlane(nextPlane());
    }

    /// Takes two more planes, and gives two more medians.
    template <class NextPlane>
    ALWAYS_INLINE std::array<Key, 2> advance(const NextPlane& nextPlane) {
        const Plane third = sortedPlane(nextPlane());
        const auto shared = [&] {
            if constexpr (Side == 3)
                return merged(m_planes[1], third);
            else
                return merged(merged(m_planes[1], m_planes[2]), merged(m_planes[3], third));
        }();
        const Key first = medianOfBoth(shared, m_planes[0]);
        UNROLL
        for (int index = 0; index < Side - 3; ++index) m_planes[index] = m_planes[index + 2];
        m_planes[Side - 3] = third;
        m_planes[Side - 2] = sortedPlane(nextPlane());
        return {first, medianOfBoth(shared, m_planes[Side - 2])};
    }

private:
    static constexpr std::size_t area = std::size_t{Side} * Side;
    using Plane = std::array<Key, area>;

    /// Sorts one plane of the window. `at(x, y)` counts from the window's corner.
    template <class Keys>
    ALWAYS_INLINE static Plane sortedPlane(const Keys& at) {
        Plane plane;
        UNROLL
        for (int index = 0; index < Side * Side; ++index) plane[index] = at(index % Side, index / Side);
        return sorted(plane);
    }

    std::array<Plane, Side - 1> m_planes;
};

}  // namespace texelscope
