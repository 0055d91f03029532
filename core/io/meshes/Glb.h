#pragma once

#include "core/io/meshes/MeshFile.h"
#include "core/io/store/Output.h"

namespace texelscope {

/// The bytes of a mesh's positions, normals and indices in binary glTF.
std::int64_t glbDataBytesOf(const Mesh& mesh);

/// Writes binary glTF, with a node for each surface. Throws BadData for a mesh beyond the format's 4 GiB.
void writeGlb(const Mesh& mesh, const LabelColours& colourOf, Output& output);

}  // namespace texelscope
