#include "core/io/sparse/SparseIndex.h"

namespace texelscope {
namespace {

std::array<std::int64_t, 3> indexCellOf(const Index3& voxel) {
    constexpr int sideBits = 7;
    return {voxel.z >> sideBits, voxel.y >> sideBits, voxel.x >> sideBits};
}

}  // namespace

SparseIndex::SparseIndex(const SparseTree& tree) {
    for (const SparseTree::Leaf& leaf : tree.leaves) m_cells[indexCellOf(leaf.origin)].leaves.push_back(leaf);
    for (const SparseTree::Tile& tile : tree.tiles) {
        const Cell cell = indexCellOf(tile.box.begin);
        (cell == indexCellOf(tile.box.end - Index3{1, 1, 1}) ? m_cells[cell].tiles : m_largeTiles)
            .push_back(tile);
    }
}

SparseTree SparseIndex::within(const Region& box) const {
    SparseTree found;
    const auto overlaps = [&](const SparseTree::Tile& tile) { return !box.intersected(tile.box).empty(); };
    std::ranges::copy_if(m_largeTiles, std::back_inserter(found.tiles), overlaps);
    const Cell first = indexCellOf(box.begin);
    const Cell last = indexCellOf(box.end - Index3{1, 1, 1});
    for (auto cell = m_cells.lower_bound(first); cell != m_cells.end() && cell->first <= last; ++cell) {
        const auto& [place, own] = *cell;
        if (place[1] < first[1] || place[1] > last[1] || place[2] < first[2] || place[2] > last[2]) continue;
        std::ranges::copy_if(own.tiles, std::back_inserter(found.tiles), overlaps);
        std::ranges::copy_if(own.leaves, std::back_inserter(found.leaves), [&](const SparseTree::Leaf& leaf) {
            return !box.intersected(Region::whole({leafSide, leafSide, leafSide}).shifted(leaf.origin))
                        .empty();
        });
    }
    return found;
}

}  // namespace texelscope
