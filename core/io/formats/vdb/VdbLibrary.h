#pragma once

#include "core/io/sparse/SparseGrid.h"

#include <bitset>

// The interface of the plug-in that wraps OpenVDB. It links nothing of the program's, and throws
// std::runtime_error with its reason.

namespace texelscope {

/// A grid to write. Its values are single, or triples, of floats, doubles, or integers of 32 bits; or single
/// integers of 64 bits; or bytes for a mask.
struct GridToWrite {
    /// Takes a leaf's values, which vary fastest along z, and which of them are active. It returns the bytes
    /// of memory that the leaf takes.
    using PutLeaf = std::function<std::int64_t(const Index3& origin, Bytes values,
                                               const std::bitset<leafVoxels>& active)>;

    /// The active box is made to reach as far as `facts` says.
    GridFacts facts;
    /// Puts each leaf that has more than the background.
    std::function<void(const PutLeaf& put)> makeLeaves;
};

/// Where a file is written.
struct ByteWriter {
    std::function<void(Bytes bytes)> write;
    std::function<std::int64_t()> tell;
    std::function<void(std::int64_t offset)> seek;
};

struct VdbLibrary {
    std::vector<SparseGrid> (*open)(const ByteReader& file);
    void (*write)(std::span<const GridToWrite> grids, const ByteWriter& file);
};

/// The name under which the plug-in exports its VdbLibrary.
inline constexpr const char* vdbLibrarySymbol = "texelscopeVdbLibrary";

}  // namespace texelscope
