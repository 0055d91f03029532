#pragma once

#include "core/plugins/vdb/VdbStream.h"

#include <openvdb/io/Compression.h>
#include <openvdb/util/NodeMasks.h>

// OpenVDB loads a grid whole, or maps its file and keeps every leaf that it has touched. To read by region,
// this walks a stored tree of the standard shape, 5-4-3, and leaves each node's values to the library.

namespace texelscope {

/// Where and how a tree is stored.
struct StoredTree {
    ByteReader file;
    std::uint32_t version = 0;
    std::int64_t offset = 0;
    std::uint32_t compression = 0;
    bool isHalf = false;
    /// Whether the tree has no values but its active states.
    bool isTopologyOnly = false;
};

/// What a walk through a stored tree finds.
struct WalkedTree {
    SparseTree tree;
    /// The offset of what follows the tree.
    std::int64_t end = 0;
};

/// Reads a stored tree whose values are of type T.
template <class T>
class VdbTreeReader {
public:
    explicit VdbTreeReader(const StoredTree& stored) : m_stored(stored), m_in(stored.file, stored.offset) {
        m_in.next<std::int32_t>();  // The number of buffers in each leaf is always 1.
        m_background = nextValue();
        openvdb::io::setVersion(m_in, {}, stored.version);
        openvdb::io::setDataCompression(m_in, stored.compression);
        openvdb::io::setGridBackgroundValuePtr(m_in, &m_background);
    }

    VoxelBytes background() const { return voxelBytesOf(m_background); }

    /// Finds the box around the active voxels, from the nodes' masks alone.
    Region activeBox() {
        m_wantsTree = false;
        walkRoot([] {});
        return m_activeBox;
    }

    WalkedTree walk(const std::function<void()>& checkpoint) {
        walkRoot(checkpoint);
        for (SparseTree::Leaf& leaf : m_walked.tree.leaves) {
            checkpoint();
            leaf.offset = m_in.position();
            readLeaf(nullptr);
        }
        m_walked.end = m_in.position();
        return std::move(m_walked);
    }

    void readLeaves(std::span<const SparseTree::Leaf> leaves, const SparseGrid::TakeLeaf& take) {
        std::array<T, leafVoxels> values{};
        for (std::size_t index = 0; index < leaves.size(); ++index) {
            m_in.moveTo(leaves[index].offset);
            readLeaf(values.data());
            take(index, std::as_bytes(std::span(values)));
        }
    }

private:
    static constexpr std::int64_t rootTileSide = 4096;
    /// Booleans are read as bytes, since a damaged one would be neither true nor false.
    static constexpr bool isBoolean = std::is_same_v<T, std::int8_t>;
    using LeafMask = openvdb::util::NodeMask<3>;

    T nextValue() { return m_in.next<T>(); }

    Index3 nextOrigin() { return m_in.next<Vector3<std::int32_t>>().template as<std::int64_t>(); }

    /// Widens the active box to hold a cube.
    void include(const Index3& origin, std::int64_t side) {
        if (m_activeBox.empty()) m_activeBox = Region::texel(origin);
        for (int axis = 0; axis < 3; ++axis) {
            m_activeBox.begin[axis] = std::min(m_activeBox.begin[axis], origin[axis]);
            m_activeBox.end[axis] = std::max(m_activeBox.end[axis], origin[axis] + side);
        }
    }

    bool isIncluded(const Index3& origin, std::int64_t side) const {
        return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
            return origin[axis] >= m_activeBox.begin[axis] && origin[axis] + side <= m_activeBox.end[axis];
        });
    }

    void addTile(const Index3& origin, std::int64_t side, const T& value, bool isActive) {
        if (isActive) include(origin, side);
        if (m_wantsTree && voxelBytesOf(value) != background())
            m_walked.tree.addTile(origin, side, voxelBytesOf(value));
    }

    template <class Mask>
    Mask nextMask() {
        Mask mask;
        mask.load(m_in);
        return mask;
    }

    /// Throws unless a node's values can be given to the library, which trusts the sizes that they state.
    template <class Mask>
    void skipValues(const Mask& active) {
        namespace io = openvdb::io;
        const std::int64_t start = m_in.position();
        const auto kind = m_in.at<std::int8_t>(start);
        if ((m_stored.compression & io::COMPRESS_ACTIVE_MASK) == 0 && kind != io::NO_MASK_AND_ALL_VALS)
            throw std::runtime_error("a node is damaged");
        io::readCompressedValues<T>(m_in, nullptr, Mask::SIZE, active, m_stored.isHalf);
        const bool hasMask = kind >= io::MASK_AND_NO_INACTIVE_VALS && kind <= io::MASK_AND_TWO_INACTIVE_VALS;
        const std::int64_t inactive =
            (kind == io::NO_MASK_AND_ONE_INACTIVE_VAL || kind == io::MASK_AND_ONE_INACTIVE_VAL ? 1 : 0) +
            (kind == io::MASK_AND_TWO_INACTIVE_VALS ? 2 : 0);
        const std::int64_t packed = start + 1 + (inactive * sizeof(T)) + (hasMask ? Mask::SIZE / 8 : 0);
        if ((m_stored.compression & io::COMPRESS_BLOSC) == 0 || packed == m_in.position()) return;
        // Blosc's header has its own idea of the packed size, in its last four bytes.
        constexpr std::int64_t bloscHeaderBytes = 16;
        if (const auto size = m_in.at<std::int64_t>(packed);
            size > 0 &&
            (size < bloscHeaderBytes || m_in.at<std::uint32_t>(packed + 4 + bloscHeaderBytes) > size))
            throw std::runtime_error("a compressed node is damaged");
    }

    template <class Mask>
    void readValues(const Mask& active, T* values) {
        const std::int64_t start = m_in.position();
        skipValues(active);
        if (values == nullptr) return;
        m_in.moveTo(start);
        openvdb::io::readCompressedValues(m_in, values, Mask::SIZE, active, m_stored.isHalf);
    }

    /// Reads a leaf's values, or skips them if `values` is null.
    void readLeaf(T* values) {
        auto mask = nextMask<LeafMask>();
        if constexpr (isBoolean) {
            nextOrigin();
            if (!m_stored.isTopologyOnly) mask = nextMask<LeafMask>();
            for (openvdb::Index index = 0; values != nullptr && index < leafVoxels; ++index)
                values[index] = mask.isOn(index) ? 1 : 0;
        } else {
            readValues(mask, values);
        }
    }

    void walkLeaf(const Index3& origin) {
        if (m_wantsTree) m_walked.tree.leaves.push_back({origin});
        const auto active = nextMask<LeafMask>();
        if (m_wantsTree || isIncluded(origin, leafSide)) return;
        for (auto voxel = active.beginOn(); voxel; ++voxel)
            include(origin + childPlace(voxel.pos(), leafSide), 1);
    }

    void walkRoot(const std::function<void()>& checkpoint) {
        const auto tiles = m_in.next<std::uint32_t>();
        const auto children = m_in.next<std::uint32_t>();
        for (std::uint32_t tile = 0; tile < tiles; ++tile) {
            const Index3 origin = nextOrigin();
            const T value = nextValue();
            addTile(origin, rootTileSide, value, m_in.next<char>() != 0);
        }
        for (std::uint32_t child = 0; child < children; ++child)
            walkNode<5>(nextOrigin(), rootTileSide, checkpoint);
    }

    /// Walks an internal node, which has 2 to the power of `Bits` children along each side.
    template <openvdb::Index Bits>
    void walkNode(const Index3& origin, std::int64_t side, const std::function<void()>& checkpoint) {
        using Mask = openvdb::util::NodeMask<Bits>;
        checkpoint();
        const auto children = nextMask<Mask>();
        const auto active = nextMask<Mask>();
        std::vector<T> values(Mask::SIZE);
        readValues(active, m_wantsTree ? values.data() : nullptr);
        if (Bits == 4 && !m_wantsTree && isIncluded(origin, side)) {
            m_in.moveTo(m_in.position() + (children.countOn() * (leafVoxels / 8)));
            return;
        }
        const std::int64_t childSide = side >> Bits;
        for (openvdb::Index index = 0; index < Mask::SIZE; ++index) {
            const Index3 corner = origin + (childPlace(index, Mask::DIM) * childSide);
            if (!children.isOn(index))
                addTile(corner, childSide,
                        m_stored.isTopologyOnly ? tileOfMask(active.isOn(index)) : values[index],
                        active.isOn(index));
            else if constexpr (Bits == 5)
                walkNode<4>(corner, childSide, checkpoint);
            else
                walkLeaf(corner);
        }
    }

    static T tileOfMask(bool isActive) { return T(isActive ? 1 : 0); }

    StoredTree m_stored;
    VdbStream m_in;
    T m_background{};
    bool m_wantsTree = true;
    WalkedTree m_walked;
    Region m_activeBox;
};

}  // namespace texelscope
