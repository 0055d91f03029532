#pragma once

#include "core/io/store/ByteStore.h"
#include "core/io/textures/TexelFormat.h"

namespace texelscope {

/// Where the images of one mip level are.
struct LevelPlace {
    SharedBytes bytes;
    /// The bytes from one row of blocks to the next.
    std::int64_t rowPitch = 0;
    /// The bytes from one face to the next, and from a layer's last face to the next layer's first.
    std::int64_t imagePitch = 0;
};

/// The counts in a container's header, of which 0 means 1.
struct TextureCounts {
    Index3 size;
    std::int64_t layers = 0;
    std::int64_t faces = 0;
    std::int64_t levels = 0;
    std::int64_t frames = 0;
};

/// What the texture containers share once their headers are read.
class TextureBuilder {
public:
    /// Lays out a texture. Throws BadData for counts that no texture can have.
    TextureBuilder(TexelFormat format, const TextureCounts& counts);

    const Layout& layout() const { return m_layout; }
    std::int64_t images() const { return m_layout.layers * m_layout.frames * m_layout.faces; }
    std::int64_t rowBytes(std::int64_t level, std::int64_t alignment = 1) const;
    std::int64_t imageBytes(std::int64_t level, std::int64_t rowAlignment = 1) const;

    /// Makes the dataset, given one place for each level. Blocks are decoded as regions are read, on every
    /// core.
    Dataset dataset(std::vector<LevelPlace> levels) const;

private:
    TexelFormat m_format;
    Layout m_layout;
};

}  // namespace texelscope
