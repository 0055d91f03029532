#pragma once

#include "core/kernels/HostDevice.h"

#include <array>
#include <string_view>

namespace texelscope {

/// How the values along a line of sight are combined into a pixel.
enum class RenderMode : std::uint8_t { Slice, Maximum, Minimum, Mean, Composite, Surface };
inline constexpr std::array<std::string_view, 6> renderModeNames{"slice", "mip",       "minip",
                                                                 "mean",  "composite", "iso"};

constexpr bool isProjection(RenderMode mode) {
    return mode >= RenderMode::Maximum && mode <= RenderMode::Mean;
}

/// The stretch of the line `origin + t * direction` that is inside a box.
struct Span {
    ALWAYS_INLINE Span(const Float3& origin, const Float3& direction, const Float3& low, const Float3& high) {
        UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            if (direction[axis] == 0) {
                if (origin[axis] < low[axis] || origin[axis] >= high[axis]) leave = -endless;
                continue;
            }
            const float one = (low[axis] - origin[axis]) / direction[axis];
            const float other = (high[axis] - origin[axis]) / direction[axis];
            if (std::min(one, other) > enter) enteringAxis = axis;
            enter = std::max(enter, std::min(one, other));
            leave = std::min(leave, std::max(one, other));
        }
    }

    constexpr bool empty() const { return leave <= enter; }

    static constexpr float endless = 1e30F;
    float enter = -endless;
    float leave = endless;
    int enteringAxis = 0;
};

}  // namespace texelscope
