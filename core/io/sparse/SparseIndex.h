#pragma once

#include "core/io/sparse/SparseGrid.h"

#include <map>

namespace texelscope {

/// Finds the leaves and tiles of a grid that overlap a box.
class SparseIndex {
public:
    explicit SparseIndex(const SparseTree& tree);

    /// The leaves come in the order of the file, within each cell of the index.
    SparseTree within(const Region& box) const;

private:
    using Cell = std::array<std::int64_t, 3>;

    /// The leaves and small tiles, by the z, y and x of the cell of 128³ voxels that holds them.
    std::map<Cell, SparseTree> m_cells;
    /// The tiles that are larger than a cell.
    std::vector<SparseTree::Tile> m_largeTiles;
};

}  // namespace texelscope
