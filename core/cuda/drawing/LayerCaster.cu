#include "core/cuda/drawing/ArrayVolume.cuh"
#include "core/kernels/drawing/RayLayers.h"

namespace texelscope::cuda {
namespace {

using AnyVolume = ArrayVolume<false>;
using PlainVolume = ArrayVolume<true>;

// The marches wait for the texture unit, so more blocks at once gain more than their spilled registers cost.

__global__ void __launch_bounds__(rayColumns* rayRows, 6)
    layersKernel(const __grid_constant__ Rays rays, RayLayers<AnyVolume> layers, Box pixels,
                 PixelTarget target) {
    castOwnPixel(pixels, target, [&](int column, int row) {
        return LayerMarch<false, AnyVolume, AnyVolume>(rays, layers.volumes[0], layers, column, row).pixel();
    });
}

__global__ void __launch_bounds__(rayColumns* rayRows, 12)
    simpleLayersKernel(const __grid_constant__ Rays rays, const __grid_constant__ PlainVolume first,
                       RayLayers<PlainVolume> layers, Box pixels, PixelTarget target) {
    castOwnPixel(pixels, target, [&](int column, int row) {
        return LayerMarch<true, PlainVolume, PlainVolume>(rays, first, layers, column, row).pixel();
    });
}

}  // namespace

void castLayers(const RayLaunch& launchWith, const RayLayers<AnyVolume>& layers) {
    launchWith(layersKernel, layers);
}

void castSimpleLayers(const RayLaunch& launchWith, const PlainVolume& first,
                      const RayLayers<PlainVolume>& layers) {
    launchWith(simpleLayersKernel, first, layers);
}

}  // namespace texelscope::cuda
