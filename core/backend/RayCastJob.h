#pragma once

#include "core/backend/Storage.h"
#include "core/kernels/drawing/Rays.h"

#include <algorithm>

namespace texelscope {

/// A picture of volumes and objects, apart from their texels.
struct RayScene {
    int volumeCount() const {
        return static_cast<int>(std::ranges::count(layers, RayLayer::Kind::Volume, &RayLayer::kind));
    }
    /// Whether only colours are asked for, without shadows.
    bool isPlain() const { return rays.output == RayOutput::Colours && rays.shadowRays == 0; }
    /// Whether the scene is one volume at its full opacity.
    bool isOneVolume() const {
        return layers.size() == 1 && volumeCount() == 1 && layers.front().opacity == 1 &&
               !layers.front().addsLight;
    }
    /// Whether `castAlone` can draw the scene, and whether `depthsAlone` can. Both are quicker than the march
    /// through layers.
    bool isAlone() const { return isPlain() && isOneVolume(); }
    bool isDepthsAlone() const {
        return rays.output == RayOutput::Depths && rays.mode == RenderMode::Composite && isOneVolume();
    }
    bool operator==(const RayScene&) const = default;

    Rays rays;
    /// A back end is given at least one layer. The volumes come before the objects.
    std::vector<RayLayer> layers;
    /// One grid for each layer.
    std::vector<RayGrid> grids;
};

struct RayCastJob {
    /// What a layer reads. Only objects have edges.
    struct Input {
        Operand image;
        const Storage* macrocells = nullptr;
        const Storage* edges = nullptr;
    };

    const RayScene* scene = nullptr;
    std::vector<Input> inputs;
};

}  // namespace texelscope
