#pragma once

#include "core/io/textures/Texture.h"

namespace texelscope {

// BasisLZ, which packs ETC1S blocks as indices into two codebooks. It is written from the KTX 2
// specification, and .basis files have it too.

struct FileRange {
    std::int64_t offset = 0;
    std::int64_t bytes = 0;
};

/// Where a file has what all its images share.
struct BasisLzCodebooks {
    int endpointCount = 0;
    int selectorCount = 0;
    FileRange endpoints;
    FileRange selectors;
    FileRange tables;
};

/// One flat image. An image with alpha or with a second channel has two slices.
struct BasisLzImage {
    std::array<FileRange, 2> slices;
    /// Whether the image may take blocks from the one before it, as a frame of a video does.
    bool isPredicted = false;
};

/// The levels of an ETC1S texture, given the flat images of each in the order in which they are stored. Each
/// is unpacked to blocks of ETC1 when it is first read. Throws Truncated unless the file holds every range.
std::vector<LevelPlace> basisLzLevels(const SharedFile& file, const BasisLzCodebooks& codebooks,
                                      const TextureBuilder& texture,
                                      const std::vector<std::vector<BasisLzImage>>& images);

}  // namespace texelscope
