#pragma once

#include "core/cuda/memory/ArrayStorage.h"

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

/// Reads one channel as T, which is one of the types of `visitFetched`.
template <class T>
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
            using Four = std::conditional_t<std::is_same_v<T, float>, float4,
                                            std::conditional_t<std::is_signed_v<T>, int4, uint4>>;
            return laneOf(fetch<Four>(texel), channel.lane);
        }
    }

    template <class Four>
    __device__ Four fetch(const Int3& texel) const {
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

}  // namespace texelscope::cuda
