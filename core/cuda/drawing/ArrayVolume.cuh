#pragma once

#include "core/backend/RayCastJob.h"
#include "core/cuda/drawing/RayCaster.h"
#include "core/cuda/filters/Channels.cuh"
#include "core/kernels/drawing/RayWalk.h"

namespace texelscope::cuda {

using FloatReader = ChannelReader<ValueCoding<float>>;

inline FloatReader floatReaderOf(const Operand& image, int channel) {
    return {*image.storage, channel, {}, {image.storage->shape().type, image.rescale, ScalarType::Float32}};
}

/// A volume that rays read from an array. The texture unit interpolates every type but 32-bit integers and
/// 64-bit types. `IsPlain` promises an evenly spaced volume of one channel, for which only a type that the
/// unit interpolates may be sampled.
template <bool IsPlain>
struct ArrayVolume {
    ArrayVolume(const RayCastJob::Input& input, int channel, const RayGrid& placed)
        : grid(placed), exact(floatReaderOf(input.image, channel)),
          macrocells(DeviceStorage::of(*input.macrocells).channel(0).texture),
          slope(static_cast<float>(input.image.rescale.slope *
                                   unitOfNormalised(input.image.storage->shape().type))),
          intercept(static_cast<float>(input.image.rescale.intercept)) {
        if (exact.channel.kind == ArrayKind::Volume)
            smooth = DeviceStorage::of(*input.image.storage).smoothTexture(channel);
        if (input.edges != nullptr) edges = DeviceStorage::of(*input.edges).channel(0).texture;
    }

    /// The number by which the texture unit divides integers. The unit filters integers only as normalised
    /// values.
    static double unitOfNormalised(ScalarType type) {
        const int signBits = traitsOf(type).kind == ScalarKind::Signed ? 1 : 0;
        return isFloat(type) ? 1 : std::ldexp(1, (8 * bytesOf(type)) - signBits) - 1;
    }

    __device__ Float3 stored(const Float3& position) const {
        return IsPlain || grid.uneven.isEven() ? position : inUneven(position);
    }

    template <int Count, class PositionOf>
    __device__ Samples sample(const PositionOf& positionOf) const {
        Samples values;
        if (IsPlain || (smooth != 0 && grid.uneven.isEven())) {
            UNROLL
            for (int index = 0; index < Count; ++index) values[index] = interpolated(positionOf(index));
        } else {
            UNROLL
            for (int index = 0; index < Count; ++index) values[index] = ofAnyImage(positionOf(index));
        }
        return values;
    }

    template <int Width, int Height, int Depth>
    __device__ auto box(const Int3& corner) const {
        constexpr int count = Width * Height * Depth;
        const auto texelOf = [&](int index) {
            return corner + Int3{index % Width, index / Width % Height, index / (Width * Height)};
        };
        std::array<float, count> values;
        if (!IsPlain && !exact.channel.isPlain) {
            UNROLL
            for (int index = 0; index < count; ++index) values[index] = ofAnyTexel(texelOf(index));
            return values;
        }
        std::array<std::uint32_t, count> bits;
        UNROLL
        for (int index = 0; index < count; ++index) {
            const Int3 texel = texelOf(index);
            bits[index] = exact.plainBits(centreOf(texel.x), centreOf(texel.y), centreOf(texel.z));
        }
        const ScalarKind kind = exact.coding.kind;
        if (!IsPlain && !exact.coding.isPlain) {
            UNROLL
            for (int index = 0; index < count; ++index) values[index] = rescaled(bits[index]);
        } else if (kind == ScalarKind::Float) {
            UNROLL
            for (int index = 0; index < count; ++index) values[index] = sameBits<float>(bits[index]);
        } else if (kind == ScalarKind::Signed) {
            UNROLL
            for (int index = 0; index < count; ++index)
                values[index] = static_cast<float>(static_cast<std::int32_t>(bits[index]));
        } else {
            UNROLL
            for (int index = 0; index < count; ++index) values[index] = static_cast<float>(bits[index]);
        }
        return values;
    }

    __device__ Extremes extremesAt(const Float3& position) const {
        if (!IsPlain && grid.outrunsMacrocells) return {-Span::endless, Span::endless};
        const Float3 macrocell = stored(position) * (1.0F / macrocellSide);
        const auto both = tex3D<float2>(macrocells, macrocell.x, macrocell.y, macrocell.z);
        return {both.x, both.y};
    }

    __device__ bool hasEdge(const Float3& block) const {
        return tex3D<unsigned int>(edges, block.x, block.y, block.z) != 0;
    }

    __device__ float interpolated(const Float3& at) const {
        if constexpr (IsPlain)
            return (tex3D<float>(smooth, at.x, at.y, at.z) * slope) + intercept;
        else
            return (laneOf(tex3D<float4>(smooth, at.x, at.y, at.z), exact.channel.lane) * slope) + intercept;
    }

    /// Interpolates integers of 32 bits, which have no NaN to be careful of.
    __device__ float fromIntegers(const Float3& position) const {
        const Float3 at = position - Float3{0.5F, 0.5F, 0.5F};
        const Float3 corner{floorf(at.x), floorf(at.y), floorf(at.z)};
        const Float3 upper = at - corner;
        const auto values = box<2, 2, 2>(corner.as<int>());
        const auto blend = [](float one, float other, float weight) {
            return one + ((other - one) * weight);
        };
        const auto row = [&](int first) { return blend(values[first], values[first + 1], upper.x); };
        return blend(blend(row(0), row(2), upper.y), blend(row(4), row(6), upper.y), upper.z);
    }

    // What few images need is called, and so stays out of the marches' own code.

    __device__ __noinline__ Float3 inUneven(Float3 position) const { return storedInside(grid, position); }
    __device__ __noinline__ float ofAnyTexel(Int3 texel) const { return exact(texel); }
    __device__ __noinline__ float rescaled(std::uint32_t bits) const { return exact.coding.decode(bits); }
    __device__ __noinline__ float ofAnyImage(Float3 position) const {
        const Float3 at = grid.uneven.isEven() ? position : grid.uneven.stored(position);
        if (smooth != 0) return interpolated(at);
        if (exact.channel.isPlain && exact.coding.isPlain) return fromIntegers(at);
        return sampleAt<2>(exact, exact.size, 3, {Interpolation::Linear}, 0, {.offset = at});
    }

    RayGrid grid;
    FloatReader exact;
    cudaTextureObject_t smooth = 0;
    cudaTextureObject_t macrocells;
    cudaTextureObject_t edges = 0;
    float slope;
    float intercept;
};

/// A warp takes 8 × 4 pixels, whose rays read the same texels and end together.
inline constexpr int rayColumns = 8;
inline constexpr int rayRows = 8;

/// Writes what `pixelAt` gives for the pixel of this thread.
template <class PixelAt>
__device__ void castOwnPixel(const Box& pixels, const PixelTarget& target, const PixelAt& pixelAt) {
    const Int3 pixel =
        pixels.begin +
        Vector3<unsigned int>{linearThread(), (blockIdx.y * rayRows) + threadIdx.y, 0}.as<int>();
    if (pixel.x >= pixels.end.x || pixel.y >= pixels.end.y) return;
    const auto colour = sameBits<float4>(pixelAt(pixel.x, pixel.y));
    if (target.pixels == nullptr)
        surf2Dwrite(colour, target.surface, 16 * pixel.x, pixel.y);
    else
        reinterpret_cast<float4*>(target.pixels)[pixels.offsetOf(pixel)] = colour;
}

/// What the launches of all the marches have in common.
struct RayLaunch {
    template <class Kernel, class... Arguments>
    void operator()(Kernel kernel, const Arguments&... arguments) const {
        const Int3 size = pixels.size().as<int>();
        launch({"drawing the volume", 16 * pixels.texels()}, kernel,
               {dim3(divideRoundingUp(size.x, rayColumns), divideRoundingUp(size.y, rayRows)),
                dim3(rayColumns, rayRows)},
               *stream, *rays, arguments..., Box(pixels), target);
    }

    const Stream* stream;
    const Rays* rays;
    Region pixels;
    PixelTarget target;
};

/// Queues the march through the layers of any scene, and through those of a simple one, as LayerMarch defines
/// that.
void castLayers(const RayLaunch& launchWith, const RayLayers<ArrayVolume<false>>& layers);
void castSimpleLayers(const RayLaunch& launchWith, const ArrayVolume<true>& first,
                      const RayLayers<ArrayVolume<true>>& layers);

}  // namespace texelscope::cuda
