#include "core/cuda/memory/LinearTexels.h"

#include <bit>

namespace texelscope::cuda {

LinearTexels::LinearTexels(const LentTexels& texels, const ImageShape& shape, int lanes)
    : first(texels.first), strides(texels.strides), last((shape.size - Index3{1, 1, 1}).as<int>()),
      type(shape.type), bytes(bytesOf(type)), channels(shape.channels),
      channelBits(std::countr_zero(static_cast<unsigned int>(lanes))) {
    for (int lane = 1; lane < 4; ++lane)
        laneOffsets.at(lane - 1) =
            (lane / lanes * strides.x) + (lane % lanes < channels ? lane % lanes * texels.channelStride : 0);
    const std::int64_t alignment = std::min(4 * bytes, 16);
    isDense = channels == lanes && strides.x == std::int64_t{lanes} * bytes && laneOffsets[0] == bytes &&
              (std::bit_cast<std::int64_t>(first) | strides.y | strides.z) % alignment == 0 &&
              hasNarrowStrides();
}

LinearTexels LinearTexels::channel(int index) const {
    return {{first + (index > 0 ? laneOffsets.at(index - 1) : 0), strides},
            {last.as<std::int64_t>() + Index3{1, 1, 1}, 1, type},
            1};
}

}  // namespace texelscope::cuda
