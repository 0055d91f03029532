#pragma once

#include "core/engine/meshes/SurfaceRule.h"

namespace texelscope {

/// Throws BadData unless an image is a volume of one channel.
void requireMeshable(const ImageRequest& image);

struct ExtractedMesh {
    Mesh mesh;
    /// The time that the back end took, without reading the volume and without the copy to the host.
    double milliseconds = 0;
};

/// The surfaces of a volume, in the order of their labels. Every back end and every budget gives the same
/// bytes. The mesh has no surface if nothing is inside.
ExtractedMesh extractMesh(DeviceContext& context, const ImageRequest& volume, const SurfaceRule& rule,
                          const Task& task);

}  // namespace texelscope
