#pragma once

#include "core/io/dicom/DicomFile.h"

namespace texelscope {

/// Splits slices by series, kind, shape and orientation, sorts each part along its normal, and makes frames
/// of the positions that come more than once.
std::vector<Dataset> datasetsOfSlices(const std::vector<DicomSlice>& slices);

}  // namespace texelscope
