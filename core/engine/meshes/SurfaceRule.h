#pragma once

#include "core/backend/meshes/MeshSlab.h"
#include "core/engine/graph/ImageRequest.h"

namespace texelscope {

class DeviceContext;

/// What a user has said about the surfaces of a mesh.
struct SurfaceWishes {
    std::optional<double> level;
    /// Whether the higher or the lower values are inside. Like a level, it asks for an isosurface.
    std::optional<Enclosed> inside;
    /// Whether a quantity whose values look like labels is taken for labels.
    bool judgesLabels = true;
};

/// Which surfaces to make of a volume.
struct SurfaceRule {
    /// Settles what the wishes leave open, from what the volume says that it holds, and then from its values.
    static SurfaceRule of(DeviceContext& context, const ImageRequest& volume, const SurfaceWishes& wishes,
                          const Task& task);

    bool isIsosurface() const { return enclosed == Enclosed::Higher || enclosed == Enclosed::Lower; }

    Enclosed enclosed = Enclosed::Higher;
    double level = 0;
    /// What has been guessed.
    Warnings warnings;
};

}  // namespace texelscope
