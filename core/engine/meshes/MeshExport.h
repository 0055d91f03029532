#pragma once

#include "core/engine/meshes/SurfaceRule.h"
#include "core/io/meshes/MeshFile.h"

namespace texelscope {

class Engine;

inline constexpr int mostSmoothingPasses = 1000;

struct MeshOptions {
    SurfaceWishes wishes;
    int smoothingPasses = 0;
    /// The fraction of each surface's triangles that simplifying leaves.
    double keptFraction = 1;
};

struct FinishedMesh {
    Mesh mesh;
    /// The rule that the surfaces follow. Its warnings cover all the work.
    SurfaceRule rule;
};

/// Makes the mesh of a volume on the worker thread, and smooths and simplifies it on the caller's, which must
/// be another. Throws BadData if the image is no volume of one channel, or has no such surface.
FinishedMesh meshOf(Engine& engine, const ImageRequest& volume, const MeshOptions& options, const Task& task);

/// Writes a mesh as `writeMesh` does, with the memory for that booked in the engine's ledger.
Warnings saveMesh(Engine& engine, const Mesh& mesh, const std::filesystem::path& path,
                  const LabelColours& colourOf, const Task& task);

}  // namespace texelscope
