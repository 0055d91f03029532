#pragma once

#include "core/cuda/ArrayStorage.h"

#include <type_traits>

namespace texelscope::cuda {

/// Reads one channel as T, which is one of the types of `visitFetched`.
template <class T>
struct ArrayTexels {
    ChannelTexture channel;

    __device__ T operator()(const Int3& texel) const {
        if constexpr (sizeof(T) == 8) {
            const uint4 words = fetch<uint4>(texel);
            const uint2 halves = channel.lane == 0 ? uint2{words.x, words.y} : uint2{words.z, words.w};
            T value;
            memcpy(&value, &halves, sizeof value);
            return value;
        } else {
            using Four = std::conditional_t<std::is_same_v<T, float>, float4,
                                            std::conditional_t<std::is_signed_v<T>, int4, uint4>>;
            const Four lanes = fetch<Four>(texel);
            if (channel.lane < 2) return channel.lane == 0 ? lanes.x : lanes.y;
            return channel.lane == 2 ? lanes.z : lanes.w;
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

/// Writes whole texels of `lanes` floats.
struct FloatSurface {
    cudaSurfaceObject_t surface = 0;
    int lanes = 1;
    ArrayKind kind = ArrayKind::Volume;

    static FloatSurface of(const ArrayStorage::Part& part) {
        return {part.surface.value().get(), static_cast<int>(part.texel().channels), part.array->kind()};
    }

    __device__ void write(const float4& values, const Int3& texel) const {
        if (lanes == 1)
            writeAs(values.x, texel);
        else if (lanes == 2)
            writeAs(float2{values.x, values.y}, texel);
        else
            writeAs(values, texel);
    }

    template <class Texel>
    __device__ void writeAs(const Texel& value, const Int3& texel) const {
        const int byte = texel.x * static_cast<int>(sizeof(Texel));
        if (kind == ArrayKind::Volume)
            surf3Dwrite(value, surface, byte, texel.y, texel.z);
        else if (kind == ArrayKind::Picture)
            surf2Dwrite(value, surface, byte, texel.y);
        else
            surf1Dwrite(value, surface, byte);
    }
};

}  // namespace texelscope::cuda
