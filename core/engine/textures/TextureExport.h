#pragma once

#include "core/engine/graph/Graph.h"
#include "core/engine/textures/Compression.h"

namespace texelscope {

/// How a dataset is made into a texture.
struct TextureOptions {
    /// The index among `compressedFormats`, or nothing to leave the texels uncompressed.
    std::optional<std::size_t> format;
    bool isThorough = false;
    bool makesMips = false;
    /// What the values stand for. By default the header and the texels decide.
    std::optional<TextureContent> content;
};

/// Throws FileError unless a path has the extension of a texture file that can be written.
void requireTextureExtension(const std::filesystem::path& path);

/// The graph whose result is the texture: upright, with frames as layers, with any new mips, and compressed.
/// This reads the texels and makes the mips. `warnings` gets what was assumed or will be lost.
Graph textureGraphOf(const Dataset& dataset, const TextureOptions& options, Warnings& warnings,
                     const Task& task);

}  // namespace texelscope
