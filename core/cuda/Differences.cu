#include "core/cuda/Differences.h"

#include "core/cuda/Launch.cuh"
#include "core/cuda/Texels.cuh"

namespace texelscope::cuda {
namespace {

/// Up to four channels of any type. Choosing the type at run time spares a kernel for each pair of types.
struct AnyValues {
    AnyValues(const Operand& image, const ArrayStorage::Part& part)
        : traits(traitsOf(image.storage->shape().type)), rescale(image.rescale) {
        for (int lane = 0; lane < part.channels; ++lane)
            channels.at(lane) = ArrayStorage::of(*image.storage).channel(part.firstChannel + lane);
    }

    template <class Narrow, class Wide>
    __device__ double stored(int lane, const Int3& texel) const {
        return traits.bytes == 8 ? static_cast<double>(ArrayTexels<Wide>{channels[lane]}(texel))
                                 : static_cast<double>(ArrayTexels<Narrow>{channels[lane]}(texel));
    }

    __device__ double operator()(int lane, const Int3& texel) const {
        if (traits.kind == ScalarKind::Float) return rescale(stored<float, double>(lane, texel));
        return rescale(traits.kind == ScalarKind::Signed ? stored<std::int32_t, std::int64_t>(lane, texel)
                                                         : stored<std::uint32_t, std::uint64_t>(lane, texel));
    }

    ScalarTraits traits;
    Rescale rescale;
    std::array<ChannelTexture, 4> channels;
};

__global__ void subtractKernel(const __grid_constant__ AnyValues value,
                               const __grid_constant__ AnyValues reference, int channels, DifferenceKind kind,
                               Box box, FloatSurface out) {
    forEachTexel(box, [&](const Int3& texel) {
        float4 results{};
        for (int lane = channels - 1; lane >= 0; --lane)
            results = {static_cast<float>(differenceOf(value(lane, texel), reference(lane, texel), kind)),
                       results.x, results.y, results.z};
        out.write(results, texel);
    });
}

}  // namespace

void subtract(const Operand& value, const Operand& reference, DifferenceKind kind, const Region& region,
              const ArrayStorage& out, const Stream& stream) {
    for (const ArrayStorage::Part& part : out.parts())
        launch("comparing", subtractKernel, LaunchShape::covering(region.size()), stream,
               AnyValues(value, part), AnyValues(reference, part), part.channels, kind, Box(region),
               FloatSurface::of(part));
}

}  // namespace texelscope::cuda
