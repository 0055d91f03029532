#pragma once

#include "core/cuda/memory/DeviceStorage.h"
#include "core/cuda/memory/LinearLoads.cuh"

#include <type_traits>

namespace texelscope::cuda {

template <class Four>
__device__ auto laneOf(const Four& lanes, int lane) {
    if (lane < 2) return lane == 0 ? lanes.x : lanes.y;
    return lane == 2 ? lanes.z : lanes.w;
}

/// Writes a value to a surface. `at.x` counts bytes.
template <class Value>
__device__ void writeSurface(const Value& value, cudaSurfaceObject_t surface, ArrayKind kind,
                             const Int3& at) {
    if (kind == ArrayKind::Volume)
        surf3Dwrite(value, surface, at.x, at.y, at.z);
    else if (kind == ArrayKind::Picture)
        surf2Dwrite(value, surface, at.x, at.y);
    else
        surf1Dwrite(value, surface, at.x);
}

/// Reads one channel as T, which is one of the types of `visitFetched`. Kernels that draw only ever meet
/// arrays.
template <class T, bool MayBeLinear = true>
struct ArrayTexels {
    ChannelTexture channel;

    __device__ T operator()(const Int3& texel) const {
        if constexpr (sizeof(T) == 8) {
            const auto words = fetch<uint4>(texel);
            const uint2 halves = channel.lane == 0 ? uint2{words.x, words.y} : uint2{words.z, words.w};
            T value;
            memcpy(&value, &halves, sizeof value);
            return value;
        } else {
            if (MayBeLinear && channel.kind == ArrayKind::Linear)
                return sameBits<T>(linearColumn<1>(channel.linear, channel.lane, texel, 0)[0]);
            using Four = std::conditional_t<std::is_same_v<T, float>, float4,
                                            std::conditional_t<std::is_signed_v<T>, int4, uint4>>;
            return laneOf(fetchFromArray<Four>(texel), channel.lane);
        }
    }

    template <class Four>
    __device__ Four fetch(const Int3& texel) const {
        if (MayBeLinear && channel.kind == ArrayKind::Linear)
            return sameBits<std::array<Four, 16 / sizeof(Four)>>(linearTexel(channel.linear, texel))[0];
        return fetchFromArray<Four>(texel);
    }

    template <class Four>
    __device__ Four fetchFromArray(const Int3& texel) const {
        const Float3 centre = texel.as<float>() + Float3{0.5F, 0.5F, 0.5F};
        if (channel.kind == ArrayKind::Volume)
            return tex3D<Four>(channel.texture, centre.x, centre.y, centre.z);
        if (channel.kind == ArrayKind::Picture) return tex2D<Four>(channel.texture, centre.x, centre.y);
        if (channel.kind == ArrayKind::Row) return tex1D<Four>(channel.texture, centre.x);
        const Float3 at = channel.corner + (channel.right * centre.x) + (channel.down * centre.y);
        if (channel.kind == ArrayKind::Layered)
            return tex2DLayeredLod<Four>(channel.texture, at.x, at.y, channel.layer, channel.level);
        if (channel.kind == ArrayKind::Cube)
            return texCubemapLod<Four>(channel.texture, at.x, at.y, at.z, channel.level);
        return texCubemapLayeredLod<Four>(channel.texture, at.x, at.y, at.z, channel.layer, channel.level);
    }
};

/// Whether `columnOf` can read a channel.
constexpr bool hasColumns(const ChannelTexture& channel) {
    return channel.isPlain || (channel.kind == ArrayKind::Linear && channel.linear.bytes <= 4);
}

/// The bits of some texels that are `step` rows apart, at coordinates that clamp. All reads are under way at
/// once.
template <int Count>
__device__ std::array<std::uint32_t, Count> columnOf(const ChannelTexture& channel, const Int3& top,
                                                     int step) {
    if (!channel.isPlain) return linearColumn<Count>(channel.linear, channel.lane, top, step);
    const Float3 centre = top.as<float>() + Float3{0.5F, 0.5F, 0.5F};
    std::array<std::uint32_t, Count> bits;
    UNROLL for (int index = 0; index < Count; ++index) bits[index] =
        tex3D<unsigned int>(channel.texture, centre.x, centre.y + static_cast<float>(index * step), centre.z);
    return bits;
}

}  // namespace texelscope::cuda
