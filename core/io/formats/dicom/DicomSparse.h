#pragma once

#include "core/io/formats/dicom/DicomVolume.h"

// Volumes whose files leave out what is empty: segmentations, and the tiles of a slide.

namespace texelscope {

/// One volume of labels, or one volume for each segment if those overlap or are fractions. A segmentation
/// that lies on the planes of one of the `scans` is given all of that scan's planes.
std::vector<DicomVolume> volumesOfSegmentation(const DicomStack& slices,
                                               const std::vector<DicomStack>& scans);

/// Throws BadData if the files promise every tile and lack some.
DicomVolume volumeOfTiles(const DicomStack& tiles);

}  // namespace texelscope
