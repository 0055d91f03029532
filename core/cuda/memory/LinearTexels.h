#pragma once

#include "core/backend/ForeignMemory.h"
#include "core/kernels/HostDevice.h"

namespace texelscope::cuda {

/// The channels of one array of an image, where they are in linear memory instead. Kernels see them as they
/// would see the array, whose texels have 1, 2 or 4 lanes, and whose coordinates clamp.
struct LinearTexels {
    LinearTexels() = default;
    LinearTexels(const LentTexels& texels, const ImageShape& shape, int lanes);

    /// The texels of one channel alone.
    LinearTexels channel(int index) const;

    /// Whether the strides fit `NarrowStrides`.
    bool hasNarrowStrides() const { return strides.as<int>().as<std::int64_t>() == strides; }

    constexpr std::byte* addressOf(const Int3& texel) const {
        return first + (texel.x * strides.x) + (texel.y * strides.y) + (texel.z * strides.z);
    }

    std::byte* first = nullptr;
    Index3 strides;
    /// From the first of four neighbouring scalars of a row to the others. A lane that pads repeats the
    /// first.
    std::array<std::int64_t, 3> laneOffsets{};
    /// The last texel.
    Int3 last;
    ScalarType type = ScalarType::UInt8;
    std::uint8_t bytes = 0;
    std::uint8_t channels = 0;
    /// A texel has 2 to the power of this many lanes.
    std::uint8_t channelBits = 0;
    /// Whether the lanes of a row lie side by side, so that one aligned access moves four, and the strides
    /// are narrow.
    bool isDense = false;
};

}  // namespace texelscope::cuda
