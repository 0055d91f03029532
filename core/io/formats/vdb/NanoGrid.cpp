#include "core/io/formats/vdb/NanoGrid.h"

#include "core/base/Errors.h"

#include <fmt/format.h>
#include <nanovdb/NanoVDB.h>

// A NanoVDB grid is the image of its nodes in memory, which refer to each other by offsets. The library would
// follow those unchecked, so each node is read by itself into the library's structure.

namespace texelscope {
namespace {

constexpr std::int64_t nanoTreeOffset = sizeof(nanovdb::GridData);

/// One of NanoVDB's structures, which cannot be constructed or copied, with room for a leaf's values after
/// it.
template <class Node>
class NanoNode {
public:
    NanoNode(const ByteReader& bytes, std::int64_t offset, std::int64_t size = sizeof(Node))
        : m_blocks((size / sizeof(Block)) + 1) {
        if (offset < 0 || offset > bytes.size - size)
            throw Damaged("it is truncated or damaged: a node lies outside its grid.");
        bytes.read(offset, std::as_writable_bytes(std::span(m_blocks)).first(size));
    }

    const Node* operator->() const { return reinterpret_cast<const Node*>(m_blocks.data()); }

private:
    struct alignas(NANOVDB_DATA_ALIGNMENT) Block {
        std::array<std::byte, NANOVDB_DATA_ALIGNMENT> bytes;
    };
    std::vector<Block> m_blocks;
};

Index3 indexOfCoord(const nanovdb::Coord& coord) {
    return {coord[0], coord[1], coord[2]};
}

/// Reads the tree of a grid whose values are stored as `Build`.
template <class Build>
class NanoTree {
public:
    using Root = typename nanovdb::NanoRoot<Build>::DataType;
    using Leaf = typename nanovdb::NanoLeaf<Build>::DataType;
    using Value = typename nanovdb::NanoLeaf<Build>::ValueType;

    explicit NanoTree(ByteReader bytes)
        : m_bytes(std::move(bytes)),
          m_root(offsetWithin(nanoTreeOffset,
                              static_cast<std::int64_t>(
                                  NanoNode<nanovdb::TreeData<3>>(m_bytes, nanoTreeOffset)->mNodeOffset[3]))),
          m_background(bytesOfValue(NanoNode<Root>(m_bytes, m_root)->mBackground)) {}

    const VoxelBytes& background() const { return m_background; }

    Region activeBox() const {
        const NanoNode<Root> root(m_bytes, m_root);
        Region box{indexOfCoord(root->mBBox.min()), indexOfCoord(root->mBBox.max()) + Index3{1, 1, 1}};
        if (!root->mBBox.empty()) return box;
        // A grid that was built without statistics has no box, so it gets that of its leaves and tiles.
        box = {};
        const SparseTree tree = walk([] {});
        for (const SparseTree::Leaf& leaf : tree.leaves)
            box = box.united(Region::whole({leafSide, leafSide, leafSide}).shifted(leaf.origin));
        for (const SparseTree::Tile& tile : tree.tiles) box = box.united(tile.box);
        return box;
    }

    SparseTree walk(const std::function<void()>& checkpoint) const {
        using Tile = typename Root::Tile;
        Walk walk{checkpoint, m_bytes.size};
        const std::int64_t tiles = NanoNode<Root>(m_bytes, m_root)->mTableSize;
        for (std::int64_t index = 0; index < tiles; ++index) {
            const NanoNode<Tile> tile(m_bytes, m_root + sizeof(Root) + (index * sizeof(Tile)));
            if (tile->child != 0)
                walkNode<nanovdb::NanoUpper<Build>>(offsetWithin(m_root, tile->child),
                                                    indexOfCoord(tile->origin()), walk);
            else if (bytesOfValue(tile->value) != m_background)
                walk.tree.addTile(indexOfCoord(tile->origin()), nanovdb::NanoUpper<Build>::DIM,
                                  bytesOfValue(tile->value));
        }
        return std::move(walk.tree);
    }

    void readLeaves(std::span<const SparseTree::Leaf> leaves, const SparseGrid::TakeLeaf& take) const {
        std::array<Value, leafVoxels> values{};
        for (std::size_t index = 0; index < leaves.size(); ++index) {
            const NanoNode<Leaf> leaf(m_bytes, leaves[index].offset, leafLength(leaves[index].offset));
            for (std::uint32_t voxel = 0; voxel < leafVoxels; ++voxel)
                values.at(voxel) = leaf->getValue(voxel);
            take(index, std::as_bytes(std::span(values)));
        }
    }

private:
    struct Walk {
        std::function<void()> checkpoint;
        /// Nodes that a damaged file shares between parents could multiply without end.
        std::int64_t bytesLeft;
        SparseTree tree;
    };

    static VoxelBytes bytesOfValue(const Value& value) { return voxelBytesOf(value); }

    std::int64_t offsetWithin(std::int64_t from, std::int64_t step) const {
        return from + std::clamp(step, -m_bytes.size, m_bytes.size);
    }

    std::int64_t leafLength(std::int64_t offset) const {
        if constexpr (std::is_same_v<Build, nanovdb::FpN>) {
            const NanoNode<Leaf> leaf(m_bytes, offset);
            if (leaf->bitWidth() > 16) throw BadData("a leaf is damaged.");
            return leaf->memUsage();
        }
        return sizeof(Leaf);
    }

    template <class Node>
    void walkNode(std::int64_t offset, const Index3& origin, Walk& walk) const {
        using Child = typename Node::ChildNodeType;
        walk.checkpoint();
        const NanoNode<typename Node::DataType> node(m_bytes, offset);
        walk.bytesLeft -= sizeof(typename Node::DataType) +
                          (Node::LEVEL == 1 ? node->mChildMask.countOn() * (leafVoxels / 8) : 0);
        if (walk.bytesLeft < 0) throw BadData("it is damaged: its nodes overlap.");
        for (std::uint32_t index = 0; index < Node::SIZE; ++index) {
            const Index3 corner = origin + (childPlace(index, 1 << Node::LOG2DIM) * Child::DIM);
            const auto& entry = std::span(node->mTable)[index];
            if (!node->mChildMask.isOn(index)) {
                if (bytesOfValue(entry.value) != m_background)
                    walk.tree.addTile(corner, Child::DIM, bytesOfValue(entry.value));
            } else if constexpr (Node::LEVEL == 2) {
                walkNode<Child>(offsetWithin(offset, entry.child), corner, walk);
            } else {
                walk.tree.leaves.push_back({corner, offsetWithin(offset, entry.child)});
            }
        }
    }

    ByteReader m_bytes;
    std::int64_t m_root;
    VoxelBytes m_background;
};

template <class Build>
SparseGrid nanoGridAs(const ByteReader& bytes, ScalarType type) {
    const NanoTree<Build> tree(bytes);
    using Value = typename NanoTree<Build>::Value;
    return {.facts = {.type = type,
                      .channels = static_cast<std::int64_t>(sizeof(Value)) / bytesOf(type),
                      .isMask = std::is_same_v<Value, bool>,
                      .background = tree.background(),
                      .activeBox = tree.activeBox()},
            .readTree = std::bind_front(&NanoTree<Build>::walk, tree),
            .readLeaves = std::bind_front(&NanoTree<Build>::readLeaves, tree)};
}

SparseGrid nanoGridOfType(const ByteReader& bytes, nanovdb::GridType type) {
    using enum nanovdb::GridType;
    switch (type) {
    case Float: return nanoGridAs<float>(bytes, ScalarType::Float32);
    case Double: return nanoGridAs<double>(bytes, ScalarType::Float64);
    case Int16: return nanoGridAs<std::int16_t>(bytes, ScalarType::Int16);
    case Int32: return nanoGridAs<std::int32_t>(bytes, ScalarType::Int32);
    case Int64: return nanoGridAs<std::int64_t>(bytes, ScalarType::Int64);
    case UInt32: return nanoGridAs<std::uint32_t>(bytes, ScalarType::UInt32);
    case Vec3f: return nanoGridAs<nanovdb::Vec3f>(bytes, ScalarType::Float32);
    case Vec3d: return nanoGridAs<nanovdb::Vec3d>(bytes, ScalarType::Float64);
    case Vec4f: return nanoGridAs<nanovdb::Vec4f>(bytes, ScalarType::Float32);
    case Vec4d: return nanoGridAs<nanovdb::Vec4d>(bytes, ScalarType::Float64);
    case RGBA8: return nanoGridAs<nanovdb::Rgba8>(bytes, ScalarType::UInt8);
    case Mask: return nanoGridAs<nanovdb::ValueMask>(bytes, ScalarType::UInt8);
    case Boolean: return nanoGridAs<bool>(bytes, ScalarType::UInt8);
    case Fp4: return nanoGridAs<nanovdb::Fp4>(bytes, ScalarType::Float32);
    case Fp8: return nanoGridAs<nanovdb::Fp8>(bytes, ScalarType::Float32);
    case Fp16: return nanoGridAs<nanovdb::Fp16>(bytes, ScalarType::Float32);
    case FpN: return nanoGridAs<nanovdb::FpN>(bytes, ScalarType::Float32);
    default: return {};
    }
}

}  // namespace

std::int64_t nanoGridLength(const ByteReader& bytes, std::int64_t offset) {
    return static_cast<std::int64_t>(NanoNode<nanovdb::GridData>(bytes, offset)->mGridSize);
}

SparseGrid nanoGridOf(const ByteReader& bytes) {
    const NanoNode<nanovdb::GridData> header(bytes, 0);
    if (header->mVersion.getMajor() != NANOVDB_MAJOR_VERSION_NUMBER)
        throw BadData(fmt::format(
            "it is of NanoVDB {}, and only version {} is read. Convert it again from its .vdb file.",
            header->mVersion.getMajor(), NANOVDB_MAJOR_VERSION_NUMBER));
    const bool holdsPoints = header->mGridClass == nanovdb::GridClass::PointIndex ||
                             header->mGridClass == nanovdb::GridClass::PointData;
    SparseGrid grid = holdsPoints ? SparseGrid() : nanoGridOfType(bytes, header->mGridType);
    GridFacts& facts = grid.facts;
    const std::span name(header->mGridName);
    facts.name.assign(name.begin(), std::ranges::find(name, '\0'));
    facts.typeName = header->mGridType < nanovdb::GridType::End ? toStr(header->mGridType) : "index";
    if (holdsPoints) facts.typeName = "points";
    if (header->mGridClass <= nanovdb::GridClass::Staggered)
        facts.gridClass = static_cast<GridFacts::Class>(header->mGridClass);
    for (int row = 0; row < 3; ++row) {
        for (int axis = 0; axis < 3; ++axis)
            facts.indexToWorld.axes[axis][row] = std::span(header->mMap.mMatD)[(3 * row) + axis];
        facts.indexToWorld.origin[row] = std::span(header->mMap.mVecD)[row];
    }
    facts.metadata = {{"active voxels",
                       std::to_string(NanoNode<nanovdb::TreeData<3>>(bytes, nanoTreeOffset)->mVoxelCount)}};
    return grid;
}

}  // namespace texelscope
