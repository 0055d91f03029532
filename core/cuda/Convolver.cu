#include "core/cuda/Convolver.h"

#include "core/cuda/FusedConvolution.h"
#include "core/cuda/Launch.cuh"
#include "core/cuda/Texels.cuh"

// The passes go along y, x and z. With y first, a region can be cut along y to bound the scratch
// memory, and no texel is filtered twice.

namespace texelscope::cuda {
namespace {

struct AxisKernel {
    const float* weights;
    int radius;
    int length;
    Address border;
    float fill;

    template <class ValueAt>
    __device__ float apply(int centre, const ValueAt& valueAt) const {
        float sum = 0;
        if (centre >= radius && centre + radius < length) {
#pragma unroll 4
            for (int tap = 0; tap <= 2 * radius; ++tap) sum += weights[tap] * valueAt(centre - radius + tap);
            return sum;
        }
        for (int tap = 0; tap <= 2 * radius; ++tap) {
            const int index = addressed(centre - radius + tap, length, border);
            sum += weights[tap] * (index == beyondBorder ? fill : valueAt(index));
        }
        return sum;
    }
};

/// One channel of a box, in scratch memory.
struct Block {
    float* values;
    Box box;

    __device__ float& operator[](const Int3& texel) const { return values[box.offsetOf(texel)]; }
};

template <class T>
__global__ void passAlongY(ArrayTexels<T> texels, Rescale rescale, AxisKernel kernel, Block out) {
    forEachTexel(out.box, [&](const Int3& at) {
        out[at] = kernel.apply(at.y, [&](int y) { return rescale.toFloat(texels({at.x, y, at.z})); });
    });
}

__global__ void passAlongX(Block in, AxisKernel kernel, Block out) {
    forEachTexel(out.box, [&](const Int3& at) {
        const float* const row = &in[{in.box.begin.x, at.y, at.z}];
        out[at] = kernel.apply(at.x, [&](int x) { return row[x - in.box.begin.x]; });
    });
}

/// `in` is the first of `channels` blocks that follow each other.
__global__ void passAlongZ(Block in, int channels, AxisKernel kernel, Box box, FloatSurface out) {
    const Index3 size = (in.box.end - in.box.begin).as<std::int64_t>();
    forEachTexel(box, [&](const Int3& at) {
        float4 values{};
        for (int channel = channels - 1; channel >= 0; --channel) {
            const float* const column = &in[{at.x, at.y, in.box.begin.z}] + (channel * size.product());
            values = {
                kernel.apply(at.z, [&](int z) { return column[(z - in.box.begin.z) * size.x * size.y]; }),
                values.x, values.y, values.z};
        }
        out.write(values, at);
    });
}

/// Copies the weights of all three axes to `space`.
Vector3<AxisKernel> axisKernels(const Separable& kernel, const Index3& size, float* space,
                                const Stream& stream) {
    Vector3<AxisKernel> axes;
    for (int axis = 0; axis < 3; ++axis) {
        const std::span weights = kernel.weights[axis];
        check(cudaMemcpyAsync(space, weights.data(), weights.size_bytes(), cudaMemcpyHostToDevice,
                              stream.get()),
              "copying a filter's weights");
        axes[axis] = {space, kernel.radius()[axis], static_cast<int>(size[axis]), kernel.border, kernel.fill};
        space += weights.size();
    }
    return axes;
}

}  // namespace

Convolver::Convolver(const Stream& stream)
    : m_stream(&stream), m_start(stream.device()), m_stop(stream.device()), m_scratch(stream, "Filters") {}

double Convolver::convolve(const Operand& in, const Separable& kernel, const Region& region,
                           const ArrayStorage& out, const Task& task) {
    if (const auto fused = prepareFusedConvolution(in, kernel, region, out, *m_stream)) return timed(fused);
    return convolveInPasses(in, kernel, region, out, task);
}

double Convolver::convolveInPasses(const Operand& in, const Separable& kernel, const Region& region,
                                   const ArrayStorage& out, const Task& task) {
    constexpr std::int64_t scratchFloats = 8 << 20;
    const ArrayStorage& arrays = ArrayStorage::of(*in.storage);
    const Region reach = kernel.reach(region, out.shape().size);
    const std::int64_t floatsPerRow =
        reach.size().z * (reach.size().x + (out.parts().front().channels * region.size().x));
    const std::int64_t rows =
        std::min(std::max<std::int64_t>(scratchFloats / floatsPerRow, blockHeight), region.size().y);
    const auto taps = static_cast<std::int64_t>(kernel.weights.x.size() + kernel.weights.y.size() +
                                                kernel.weights.z.size());
    float* const scratch =
        m_scratch.resize(((rows * floatsPerRow) + taps) * std::int64_t{sizeof(float)}).as<float>().data();
    const Vector3<AxisKernel> axes =
        axisKernels(kernel, out.shape().size, scratch + (rows * floatsPerRow), *m_stream);

    visitFetched(arrays.shape().type, [&]<class T>() { preload(passAlongY<T>); });
    preload(passAlongX);
    preload(passAlongZ);
    const auto filterBand = [&](const Region& band, const ArrayStorage::Part& part) {
        const Region afterY{{reach.begin.x, band.begin.y, reach.begin.z},
                            {reach.end.x, band.end.y, reach.end.z}};
        const Region afterX{{band.begin.x, band.begin.y, reach.begin.z},
                            {band.end.x, band.end.y, reach.end.z}};
        const Block first{scratch, Box(afterY)};
        const auto second = [&](int lane) {
            return Block{scratch + afterY.texels() + (lane * afterX.texels()), Box(afterX)};
        };
        for (int lane = 0; lane < part.channels; ++lane) {
            visitFetched(arrays.shape().type, [&]<class T>() {
                launch("filtering along y", passAlongY<T>, LaunchShape::covering(afterY.size()), *m_stream,
                       {arrays.channel(part.firstChannel + lane)}, in.rescale, axes.y, first);
            });
            launch("filtering along x", passAlongX, LaunchShape::covering(afterX.size()), *m_stream, first,
                   axes.x, second(lane));
        }
        const FloatSurface surface = FloatSurface::of(part);
        launch("filtering along z", passAlongZ, LaunchShape::covering(band.size()), *m_stream, second(0),
               part.channels, axes.z, Box(band), surface);
    };
    return timed([&] {
        for (const Region& band : splitAlong(region, 1, rows)) {
            task.throwIfCancelled();
            for (const ArrayStorage::Part& part : out.parts()) filterBand(band, part);
        }
    });
}

}  // namespace texelscope::cuda
