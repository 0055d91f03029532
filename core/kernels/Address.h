#pragma once

#include "core/data/geometry/Region.h"
#include "core/kernels/HostDevice.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace texelscope {

/// What lies beyond the edge of an image.
enum class Address : std::uint8_t { Clamp, Wrap, Mirror, Border };

inline constexpr std::array<std::string_view, 4> addressNames{"clamp", "wrap", "mirror", "border"};

/// What `addressed` gives where the fill value applies.
inline constexpr int beyondBorder = -1;

/// The texel that stands at `index` along an axis of `length` texels.
constexpr int addressed(int index, int length, Address mode) {
    if (index >= 0 && index < length) return index;
    if (mode == Address::Border) return beyondBorder;
    if (mode == Address::Clamp) return index < 0 ? 0 : length - 1;
    const int period = mode == Address::Wrap ? length : 2 * length;
    const int phase = ((index % period) + period) % period;
    return phase < length ? phase : period - 1 - phase;
}

/// A box inside the image that holds every texel that stands in `inputs`. It is never empty.
constexpr Region reachOf(const Region& inputs, const Index3& size, Address mode) {
    Region reach;
    for (int axis = 0; axis < 3; ++axis) {
        std::int64_t begin = inputs.begin[axis];
        std::int64_t end = inputs.end[axis];
        if (mode == Address::Mirror) {
            begin = std::min(begin, (2 * size[axis]) - end);
            end = std::max(end, -inputs.begin[axis]);
        }
        const bool wraps = mode == Address::Wrap && (begin < 0 || end > size[axis]);
        reach.begin[axis] = wraps ? 0 : std::clamp<std::int64_t>(begin, 0, size[axis] - 1);
        reach.end[axis] = wraps ? size[axis] : std::clamp<std::int64_t>(end, 1, size[axis]);
    }
    return reach;
}

}  // namespace texelscope
