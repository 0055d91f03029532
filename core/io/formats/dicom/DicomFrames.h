#pragma once

#include "core/io/formats/dicom/DicomSlice.h"
#include "core/io/formats/dicom/DicomTags.h"

// What a file's elements say about its frames. Each function is given all of the file's slices, in the order
// of their frames, and the tags of each.

namespace texelscope {

/// Gives the slices their spacing, their directions, and their positions or ranks.
void placeFrames(DicomStack& slices, const std::vector<FrameTags>& tags);

/// Gives the slices their order in time, and the kind and image type that tell one volume from another.
void orderFrames(DicomStack& slices, const std::vector<FrameTags>& tags);

/// The slices that a Siemens or United Imaging scanner has laid side by side in one frame, each with its own
/// position. Any other frame is one slice.
DicomStack slicesOfMosaic(const DicomSlice& frame, DcmItem& file);

}  // namespace texelscope
