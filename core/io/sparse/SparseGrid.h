#pragma once

#include "core/base/HostBuffer.h"
#include "core/data/ScalarType.h"
#include "core/data/geometry/Affine.h"
#include "core/data/geometry/Region.h"

#include <cstring>
#include <functional>

// A sparse grid of OpenVDB or NanoVDB: a tree whose leaves hold 8³ voxels, and whose tiles give one value to
// a larger cube. Every other voxel has the background value. Indices may be negative.

namespace texelscope {

inline constexpr std::int64_t leafSide = 8;
inline constexpr std::int64_t leafVoxels = leafSide * leafSide * leafSide;

/// The channels of one voxel, followed by zeros.
using VoxelBytes = std::array<std::byte, 32>;

template <class Value>
VoxelBytes voxelBytesOf(const Value& value) {
    static_assert(sizeof value <= sizeof(VoxelBytes));
    VoxelBytes bytes{};
    std::ranges::copy(std::as_bytes(std::span(&value, 1)), bytes.begin());
    return bytes;
}

/// The place of the child with this index in a node of `side`³ children. The children vary fastest along z.
inline Index3 childPlace(std::int64_t index, std::int64_t side) {
    return {index / (side * side), index / side % side, index % side};
}

/// Where a grid's values are.
struct SparseTree {
    struct Leaf {
        Index3 origin;
        /// Where the file keeps the leaf's values.
        std::int64_t offset = 0;
    };
    struct Tile {
        Region box;
        VoxelBytes value{};
    };

    /// Adds a tile, or lengthens the last one if that continues along z. The inside of a level set has
    /// millions.
    void addTile(const Index3& origin, std::int64_t side, const VoxelBytes& value) {
        const Index3 end = origin + Index3{side, side, side};
        if (Tile* const last = tiles.empty() ? nullptr : &tiles.back();
            last != nullptr && last->box.end == Index3{end.x, end.y, origin.z} &&
            last->box.size().x == side && last->value == value)
            last->box.end = end;
        else
            tiles.push_back({{origin, end}, value});
    }

    std::vector<Leaf> leaves;
    /// The tiles whose value is not the background.
    std::vector<Tile> tiles;
};

/// What a file says of a grid.
struct GridFacts {
    enum class Class : std::uint8_t { Unknown, LevelSet, FogVolume, Staggered };

    std::int64_t voxelBytes() const { return channels * bytesOf(type); }

    std::string name;
    /// The file's own name for the type of the values.
    std::string typeName;
    ScalarType type = ScalarType::Float32;
    /// A grid that holds no numbers, such as one of points, has no channels.
    std::int64_t channels = 0;
    /// Whether the values are true and false.
    bool isMask = false;
    Class gridClass = Class::Unknown;
    VoxelBytes background{};
    /// The box around the active voxels, which is empty if there are none.
    Region activeBox;
    Transform indexToWorld;
    /// Whether the grid fills a camera's frustum, which `indexToWorld` only matches at the centre of the box.
    bool isFrustum = false;
    std::vector<std::pair<std::string, std::string>> metadata;
};

/// A grid in a file. The functions may be called from any thread.
struct SparseGrid {
    /// Takes the values of one of the wanted leaves, by its index among them. They vary fastest along z.
    using TakeLeaf = std::function<void(std::size_t index, Bytes values)>;

    GridFacts facts;
    /// Walks the whole tree, and calls `checkpoint` now and then.
    std::function<SparseTree(const std::function<void()>& checkpoint)> readTree;
    std::function<void(std::span<const SparseTree::Leaf> leaves, const TakeLeaf& take)> readLeaves;
};

/// Bytes that can be read at any offset. `read` throws unless they are all there.
struct ByteReader {
    std::int64_t size = 0;
    std::function<void(std::int64_t offset, WritableBytes out)> read;
};

}  // namespace texelscope
