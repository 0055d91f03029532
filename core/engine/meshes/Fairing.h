#pragma once

#include "core/engine/meshes/VertexFans.h"

namespace texelscope {

/// Smooths a surface without shrinking it. Each pass moves every vertex towards the mean of its neighbours,
/// and back along its normal by as much as those neighbours have moved inwards, so thin parts stay as thick.
void smoothSurface(const MeshSurface& surface, int passes, const SurfaceProgress& progress);

/// Moves any vertex that has come to the position of another by the least step that a float can make.
void separateVertices(const Mesh& mesh);

}  // namespace texelscope
