#pragma once

#include "core/data/FileHeader.h"
#include "core/io/sparse/SparseGrid.h"
#include "core/io/store/File.h"

namespace texelscope {

/// The sparse grid that a dataset was read from, and the box of the grid's indices that the dataset covers.
struct GridHeader : FileHeader {
    GridHeader(const Dataset& dataset, SparseGrid sparse, const Region& covered)
        : FileHeader(dataset), grid(std::move(sparse)), box(covered) {}

    SparseGrid grid;
    Region box;
};

/// The background value of each channel.
std::vector<double> backgroundOf(const GridFacts& facts);

/// The header of a dataset that was read from a sparse grid, or null for any other.
const GridHeader* gridHeaderOf(const Dataset& dataset);

/// Makes a dataset of each grid that holds numbers, over its active box. Throws BadData if there is none.
std::vector<Dataset> datasetsOfGrids(const std::vector<SparseGrid>& grids);

/// A dataset of a sparse grid, over another box of the grid's indices.
Dataset withGridBox(Dataset dataset, const Region& box);

/// For grids that are the frames of a simulation: the box of each grid's own indices that covers the active
/// voxels of them all. Throws BadData unless their voxels line up.
std::vector<Region> commonBoxesOf(std::span<const GridFacts> frames);

ByteReader byteReaderOf(const SharedFile& file);

}  // namespace texelscope
