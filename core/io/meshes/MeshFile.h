#pragma once

#include "core/base/Task.h"
#include "core/base/Warning.h"
#include "core/data/Mesh.h"

#include <array>
#include <filesystem>

namespace texelscope {

enum class MeshFormat : std::uint8_t { Stl, Ply, Glb };

inline constexpr std::array<std::string_view, 3> meshExtensions{"stl", "ply", "glb"};

/// The format that a path's extension names. Throws FileError for any other extension.
MeshFormat meshFormatOf(const std::filesystem::path& path);

/// Gives a label's colour in sRGB, as 0xRRGGBB in the low bits.
using LabelColours = std::function<std::uint32_t(double label)>;

/// The memory that writing a mesh takes beside the mesh itself.
std::int64_t bytesToWrite(const Mesh& mesh, MeshFormat format);

/// Writes a mesh whole or not at all, in place of any file at the path. Returns what the format has lost.
/// Throws FileError.
Warnings writeMesh(const Mesh& mesh, const std::filesystem::path& path, const LabelColours& colourOf,
                   const Task& task);

}  // namespace texelscope
