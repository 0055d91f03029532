#pragma once

#include "core/io/arrays/StoredArray.h"

namespace texelscope {

/// The grid that all the arrays of a VTK file lie on.
struct VtkGrid {
    /// The size of an array of point data or cell data. Cells lie between the points, so there is one fewer
    /// along each axis.
    Index3 sizeOf(bool ofCells) const;
    StoredArray arrayOf(ScalarType type, std::int64_t components, bool ofCells) const;
    /// Describes an array on this grid as a dataset that lacks only its source.
    Dataset datasetOf(std::string name, const StoredArray& array, bool ofCells) const;

    Index3 points{1, 1, 1};
    Geometry geometry{.yUp = true, .zUp = true};
    /// Where the points are along each axis of a rectilinear grid. The lists are empty for image data.
    std::array<std::vector<double>, 3> coordinates;
};

/// Expands each of `count` packed bits into a byte of 0 or 1.
SharedBytes bytesOfBits(SharedBytes packed, std::int64_t count);

}  // namespace texelscope
