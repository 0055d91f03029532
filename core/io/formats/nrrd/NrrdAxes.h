#pragma once

#include "core/io/arrays/StoredArray.h"
#include "core/io/text/TextHeader.h"

// What the axes of a NRRD are, and where they lie in space and time.

namespace texelscope {

struct NrrdAxis {
    /// The axis's kind as the file spells it, or empty if it is unknown.
    std::string kind;
    std::string label;
    /// The axis's vector in "space directions", with a component for each dimension of the space. An axis
    /// outside the space has no components.
    std::vector<double> step;
    double spacing = std::nan("");
    double start = std::nan("");
    /// Whether the axis is cell-centred, or nothing if the file does not say.
    std::optional<bool> isCellCentred;
    std::string unit;
    /// The words of Slicer's "axis N index values", for an axis that is a sequence.
    std::optional<std::string> indexValues;
};

/// Parses a header's axes, fastest first. `pairs` has the key/value pairs. Throws BadData.
std::vector<NrrdAxis> nrrdAxesOf(const HeaderFields& fields, const HeaderFields& pairs,
                                 const std::vector<std::int64_t>& sizes);

/// The letter for each axis, slowest first. The string is empty if the header says nothing about any axis.
std::string statedAxes(const std::vector<NrrdAxis>& axes);

/// Gives a dataset the geometry, the times and the meaning of the channels that its header states.
void applyNrrdAxes(Dataset& dataset, const HeaderFields& fields, const std::vector<StoredAxis>& stored,
                   const std::vector<NrrdAxis>& axes);

}  // namespace texelscope
