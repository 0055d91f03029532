#include "core/cuda/drawing/ArrayVolume.cuh"
#include "core/kernels/drawing/RayDepths.h"
#include "core/kernels/drawing/RayObjects.h"

#include <cub/warp/warp_reduce.cuh>

namespace texelscope::cuda {
namespace {

template <RenderMode Mode, bool IsPlain>
__global__ void __launch_bounds__(rayColumns* rayRows, IsPlain ? 14 : 8)
    castKernel(const __grid_constant__ Rays rays, const __grid_constant__ ArrayVolume<IsPlain> volume,
               const RayLayer* __restrict__ layer, Box pixels, PixelTarget target) {
    castOwnPixel(pixels, target,
                 [&](int column, int row) { return castAlone<Mode>(rays, volume, *layer, column, row); });
}

template <bool IsPlain>
__global__ void __launch_bounds__(rayColumns* rayRows)
    depthsKernel(const __grid_constant__ Rays rays, const __grid_constant__ ArrayVolume<IsPlain> volume,
                 const RayLayer* __restrict__ layer, Box pixels, PixelTarget target) {
    castOwnPixel(pixels, target,
                 [&](int column, int row) { return depthsAlone(rays, volume, *layer, column, row); });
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

__global__ void edgesKernel(const __grid_constant__ ArrayVolume<false> volume, bool holdsIntegers, Box blocks,
                            cudaSurfaceObject_t edges) {
    forEachTexel(blocks, [&](const Int3& block) {
        const std::uint8_t hasEdge = differWithin(volume, block, holdsIntegers) ? 1 : 0;
        surf3Dwrite(hasEdge, edges, block.x, block.y, block.z);
    });
}

template <bool IsPlain>
std::vector<ArrayVolume<IsPlain>> volumesOf(const RayCastJob& rayJob, std::span<const RayGrid> grids) {
    std::vector<ArrayVolume<IsPlain>> volumes;
    volumes.reserve(grids.size());
    for (std::size_t index = 0; index < grids.size(); ++index)
        volumes.emplace_back(rayJob.inputs.at(index), rayJob.scene->layers[index].channel, grids[index]);
    return volumes;
}

/// Whether ArrayVolume<true> can read every layer.
bool readsPlainly(const RayCastJob& rayJob) {
    return std::ranges::all_of(
        volumesOf<false>(rayJob, rayJob.scene->grids), [](const ArrayVolume<false>& volume) {
            return volume.exact.channel.isPlain && volume.grid.uneven.isEven() &&
                   (volume.edges == 0 ? volume.smooth != 0 : volume.exact.coding.isPlain);
        });
}

}  // namespace

void RayCaster::findExtremes(const Operand& image, int channel, const Storage& macrocells) const {
    const ImageShape& shape = image.storage->shape();
    const Int3 counts = macrocells.shape().size.as<int>();
    launch({"finding empty space", shape.size.product() * bytesOf(shape.type)}, extremesKernel,
           {dim3(counts.x, counts.y, counts.z), 32}, *m_stream, floatReaderOf(image, channel),
           DeviceStorage::of(macrocells).parts().front().surface.value().get());
}

void RayCaster::findEdges(const Operand& image, int channel, const Storage& macrocells,
                          const Storage& edges) const {
    const ImageShape& shape = image.storage->shape();
    launch({"finding the edges of objects", edges.shape().bytes()}, edgesKernel,
           LaunchShape::covering(edges.shape().size), *m_stream, {{image, &macrocells}, channel, {}},
           !isFloat(shape.type), Box(edges.shape().region()),
           DeviceStorage::of(edges).parts().front().surface.value().get());
}

template <class T>
const T* RayCaster::Mirror::upload(std::span<const T> values) {
    const std::span<const std::byte> bytes = std::as_bytes(values);
    if (bytes.size() != m_uploaded.size() ||
        std::memcmp(bytes.data(), m_uploaded.data(), bytes.size()) != 0) {
        m_uploaded.clear();
        std::vector<std::byte> copy(bytes.begin(), bytes.end());
        copyAsync({copy.data(), std::ssize(copy)}, m_onDevice.resize(std::ssize(copy)), *m_stream);
        m_uploaded = std::move(copy);
    }
    return m_onDevice.view().as<T>().data();
}

void RayCaster::cast(const RayCastJob& rayJob, const Region& pixels, const PixelTarget& target) {
    const RayScene& scene = *rayJob.scene;
    const auto* const looks = m_layers.upload<RayLayer>(scene.layers);
    std::vector<RayGrid> grids = scene.grids;
    while (m_uneven.size() < grids.size()) m_uneven.emplace_back(*m_stream, "Views");
    for (std::size_t index = 0; index < grids.size(); ++index) m_uneven[index].upload(grids[index].uneven);

    const RayLaunch launchWith{m_stream, &scene.rays, pixels, target};
    const auto onDevice = [&]<class Volume>(const std::vector<Volume>& volumes) {
        return RayLayers<Volume>{m_volumes.upload<Volume>(volumes), looks, static_cast<int>(volumes.size()),
                                 scene.volumeCount()};
    };
    const bool isPlain = readsPlainly(rayJob);
    if (scene.isAlone()) {
        visitMarch(scene.rays.mode, [&]<RenderMode Mode>() {
            if (isPlain)
                launchWith(castKernel<Mode, true>, volumesOf<true>(rayJob, grids).front(), looks);
            else
                launchWith(castKernel<Mode, false>, volumesOf<false>(rayJob, grids).front(), looks);
        });
    } else if (scene.isDepthsAlone()) {
        if (isPlain)
            launchWith(depthsKernel<true>, volumesOf<true>(rayJob, grids).front(), looks);
        else
            launchWith(depthsKernel<false>, volumesOf<false>(rayJob, grids).front(), looks);
    } else if (isPlain && scene.isPlain() && scene.rays.planeCount == 0 &&
               scene.volumeCount() <= (scene.rays.mode == RenderMode::Composite ? 1 : 0)) {
        const std::vector<ArrayVolume<true>> volumes = volumesOf<true>(rayJob, grids);
        castSimpleLayers(launchWith, volumes.front(), onDevice(volumes));
    } else {
        castLayers(launchWith, onDevice(volumesOf<false>(rayJob, grids)));
    }
}

}  // namespace texelscope::cuda
