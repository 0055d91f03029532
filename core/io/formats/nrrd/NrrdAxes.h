#pragma once

#include "core/io/arrays/StoredArray.h"
#include "core/io/text/TextHeader.h"

// What the axes of a NRRD are, and where they lie in space and time.

namespace texelscope {

struct NrrdAxis {
    /// As the file spells it. Empty if it is unknown.
    std::string kind;
    std::string label;
    /// From "space directions", with a part for each dimension of the space. Empty for an axis outside it.
    std::vector<double> step;
    double spacing = std::nan("");
    double start = std::nan("");
    /// Whether its samples are in the middles of their cells. Nothing if the file does not say.
    std::optional<bool> isCellCentred;
    std::string unit;
    /// The words of Slicer's "axis N index values", for an axis that is a sequence.
    std::optional<std::string> indexValues;
};

/// Fastest first. `pairs` has the key/value pairs. Throws BadData.
std::vector<NrrdAxis> nrrdAxesOf(const HeaderFields& fields, const HeaderFields& pairs,
                                 const std::vector<std::int64_t>& sizes);

/// The letter for each axis, slowest first. Empty if the header says nothing about any axis.
std::string statedAxes(const std::vector<NrrdAxis>& axes);

/// Gives a dataset the geometry, the times and the meaning of the channels that its header states.
void applyNrrdAxes(Dataset& dataset, const HeaderFields& fields, const std::vector<StoredAxis>& stored,
                   const std::vector<NrrdAxis>& axes);

}  // namespace texelscope
