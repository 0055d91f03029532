#include "core/cuda/drawing/RayCaster.h"

#include "core/cuda/filters/Channels.cuh"
#include "core/kernels/RayMarch.h"

#include <cub/warp/warp_reduce.cuh>

namespace texelscope::cuda {
namespace {

using FloatReader = ChannelReader<ValueCoding<float>>;

FloatReader readerOf(const Operand& image, int channel) {
    return {*image.storage, channel, {}, {image.storage->shape().type, image.rescale, ScalarType::Float32}};
}

/// A volume that rays read from an array. The texture unit interpolates every type but 32-bit integers and
/// 64-bit types. `IsPlain` is for an image that has a single channel of a type that it interpolates.
template <bool IsPlain>
struct ArrayVolume {
    ArrayVolume(const Operand& image, int channel, const Storage& extremes)
        : exact(readerOf(image, channel)), smooth(ArrayStorage::of(*image.storage).smoothTexture(channel)),
          macrocells(ArrayStorage::of(extremes).channel(0).texture),
          slope(static_cast<float>(image.rescale.slope * unitOfNormalised(image.storage->shape().type))),
          intercept(static_cast<float>(image.rescale.intercept)) {}

    /// The number by which the texture unit divides integers. The unit filters integers only as normalised
    /// values.
    static double unitOfNormalised(ScalarType type) {
        const int signBits = traitsOf(type).kind == ScalarKind::Signed ? 1 : 0;
        return isFloat(type) ? 1 : std::ldexp(1, (8 * bytesOf(type)) - signBits) - 1;
    }

    template <int Count, class PositionOf>
    __device__ Samples sample(const PositionOf& positionOf) const {
        Samples values;
        UNROLL
        for (int index = 0; index < Count; ++index) {
            const Float3 at = positionOf(index);
            if constexpr (IsPlain)
                values[index] = (tex3D<float>(smooth, at.x, at.y, at.z) * slope) + intercept;
            else if (smooth != 0)
                values[index] =
                    (laneOf(tex3D<float4>(smooth, at.x, at.y, at.z), exact.channel.lane) * slope) + intercept;
            else
                values[index] = fromPoints(at);
        }
        return values;
    }

    __device__ __noinline__ float fromPoints(Float3 at) const {
        return sampleAt<2>(exact, exact.size, 3, {Interpolation::Linear}, 0, {.offset = at});
    }

    __device__ Extremes extremesAt(const Float3& position) const {
        const Float3 macrocell = position * (1.0F / macrocellSide);
        const auto both = tex3D<float2>(macrocells, macrocell.x, macrocell.y, macrocell.z);
        return {both.x, both.y};
    }

    FloatReader exact;
    cudaTextureObject_t smooth;
    cudaTextureObject_t macrocells;
    float slope;
    float intercept;
};

/// One volume for each layer, padded with copies of the first.
template <bool IsPlain>
using ArrayVolumes = std::array<ArrayVolume<IsPlain>, IsPlain ? 1 : Rays::mostLayers>;

template <bool IsPlain, std::size_t... Index>
ArrayVolumes<IsPlain> volumesOf(const RayCastJob& rayJob, std::index_sequence<Index...> /*indices*/) {
    const auto volumeOf = [&](std::size_t index) {
        if (index >= rayJob.macrocells.size()) index = 0;
        return ArrayVolume<IsPlain>(rayJob.image, rayJob.scene->layers[index].channel,
                                    *rayJob.macrocells[index]);
    };
    return {volumeOf(Index)...};
}

/// A warp takes 8 × 4 pixels, whose rays read the same texels and end together.
constexpr int rayColumns = 8;
constexpr int rayRows = 8;

template <RenderMode Mode, bool IsPlain, bool IsUneven>
__global__ void __launch_bounds__(rayColumns* rayRows)
    castKernel(const __grid_constant__ Rays rays, const __grid_constant__ ArrayVolumes<IsPlain> volumes,
               const RayLayer* __restrict__ layers, int count, Box pixels, PixelTarget target) {
    const Int3 pixel =
        pixels.begin +
        Vector3<unsigned int>{linearThread(), (blockIdx.y * rayRows) + threadIdx.y, 0}.as<int>();
    if (pixel.x >= pixels.end.x || pixel.y >= pixels.end.y) return;
    const auto colour = sameBits<float4>(
        castRay<Mode, IsUneven>(rays, volumes.data(), layers, IsPlain ? 1 : count, pixel.x, pixel.y));
    if (target.pixels == nullptr)
        surf2Dwrite(colour, target.surface, 16 * pixel.x, pixel.y);
    else
        reinterpret_cast<float4*>(target.pixels)[pixels.offsetOf(pixel)] = colour;
}

template <RenderMode Mode, bool IsPlain, bool IsUneven>
void launchCast(const RayCastJob& rayJob, const Rays& rays, const RayLayer* layers, const Region& pixels,
                const PixelTarget& target, const Stream& stream) {
    const Int3 size = pixels.size().as<int>();
    launch({"drawing the volume", 16 * pixels.texels()}, castKernel<Mode, IsPlain, IsUneven>,
           {dim3(divideRoundingUp(size.x, rayColumns), divideRoundingUp(size.y, rayRows)),
            dim3(rayColumns, rayRows)},
           stream, rays,
           volumesOf<IsPlain>(rayJob, std::make_index_sequence<std::tuple_size_v<ArrayVolumes<IsPlain>>>()),
           layers, static_cast<int>(rayJob.macrocells.size()), Box(pixels), target);
}

/// Finds the extremes of each macrocell, with one warp for each.
__global__ void extremesKernel(const __grid_constant__ FloatReader read, cudaSurfaceObject_t macrocells) {
    constexpr int side = macrocellSide + (2 * macrocellMargin);
    using Reduce = cub::WarpReduce<Extremes>;
    __shared__ Reduce::TempStorage scratch;
    const Int3 macrocell = Vector3<unsigned int>{blockIdx.x, blockIdx.y, blockIdx.z}.as<int>();
    const Int3 corner = (macrocell * macrocellSide) - Int3{macrocellMargin, macrocellMargin, macrocellMargin};
    const auto joined = [](const Extremes& one, const Extremes& other) {
        return Extremes{fminf(one.low, other.low), fmaxf(one.high, other.high)};
    };
    Extremes found{INFINITY, -INFINITY};
    for (auto column = static_cast<int>(threadIdx.x); column < side * side; column += warpSize) {
        const Int3 first = corner + Int3{column % side, column / side, 0};
        if (read.channel.isPlain) {
            UNROLL
            for (int z = 0; z < side; ++z) {
                const float value = read.coding.decode(
                    read.plainBits(centreOf(first.x), centreOf(first.y), centreOf(first.z + z)));
                found = joined(found, {value, value});
            }
            continue;
        }
        for (int z = 0; z < side; ++z) {
            const float value = read(first + Int3{0, 0, z});
            found = joined(found, {value, value});
        }
    }
    found = Reduce(scratch).Reduce(found, joined);
    if (threadIdx.x == 0)
        surf3Dwrite(float2{found.low, found.high}, macrocells, 8 * macrocell.x, macrocell.y, macrocell.z);
}

}  // namespace

void RayCaster::findExtremes(const Operand& image, int channel, const Storage& macrocells) const {
    const ImageShape& shape = image.storage->shape();
    const Int3 counts = macrocells.shape().size.as<int>();
    launch({"finding empty space", shape.size.product() * bytesOf(shape.type)}, extremesKernel,
           {dim3(counts.x, counts.y, counts.z), 32}, *m_stream, readerOf(image, channel),
           ArrayStorage::of(macrocells).parts().front().surface.value().get());
}

void RayCaster::cast(const RayCastJob& rayJob, const Region& pixels, const PixelTarget& target) {
    const Scene& scene = *rayJob.scene;
    if (scene.layers != m_uploaded) {
        m_uploaded.clear();
        const BufferView deviceCopy = m_layers.resize(std::ssize(std::as_bytes(std::span(scene.layers))));
        std::vector<RayLayer> layers = scene.layers;
        copyAsync({layers.data(), deviceCopy.size()}, deviceCopy, *m_stream);
        m_uploaded = std::move(layers);
    }
    const RayLayer* const layers = m_layers.view().as<RayLayer>().data();
    const ArrayStorage& arrays = ArrayStorage::of(*rayJob.image.storage);
    const bool isPlain = arrays.shape().channels == 1 && arrays.smoothTexture(0) != 0;
    Rays rays = scene.rays;
    m_uneven.upload(rays.uneven);
    visitMarch(rays.mode, [&]<RenderMode Mode>() {
        const auto ofEven = isPlain ? launchCast<Mode, true, false> : launchCast<Mode, false, false>;
        (rays.uneven.isEven() ? ofEven : launchCast<Mode, false, true>)(rayJob, rays, layers, pixels, target,
                                                                        *m_stream);
    });
}

}  // namespace texelscope::cuda
