#pragma once

#include "core/io/formats/dicom/DicomVolume.h"

namespace texelscope {

/// Whether two slices have the same size, spacing and orientation.
bool haveOneGrid(const DicomSlice& one, const DicomSlice& other);

/// Splits the slices of a series into stacks. The slices of a stack have one kind and one grid, and their
/// corners lie on one line.
std::vector<DicomStack> stacksOfSeries(const DicomStack& slices);

/// Groups slices by position, in order along the normal, and sorts each group by time. A slice that comes
/// twice, as in a copied file, is kept once.
std::vector<DicomStack> byPosition(DicomStack slices);

/// Makes frames of the positions that come more than once. The frames that have every position come first, as
/// one volume. Each incomplete frame follows by itself.
std::vector<DicomVolume> volumesOfStack(DicomStack slices);

}  // namespace texelscope
