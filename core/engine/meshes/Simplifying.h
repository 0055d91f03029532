#pragma once

#include "core/engine/meshes/VertexFans.h"

namespace texelscope {

/// Collapses the edges that change a surface least, until a fraction of its triangles is left or no edge can
/// go. The surface keeps its volume, and stays a closed manifold with the same shells and handles.
void simplifySurface(MeshSurface& surface, double fraction, const SurfaceProgress& progress);

}  // namespace texelscope
