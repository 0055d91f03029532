#pragma once

#include <map>

#include "core/io/formats/dicom/DicomSlice.h"

namespace texelscope {

/// The slices of one dataset, in their places.
struct DicomVolume {
    /// A frame, a plane, and a tile's row and column.
    using Place = std::array<std::int64_t, 4>;

    void add(std::int64_t frame, std::int64_t plane, const DicomSlice& slice);

    /// One slice for each plane, in order along the normal. The slice gives the plane's position.
    DicomStack planes;
    std::int64_t frames = 1;
    /// The slices at each place. A place with no slice holds zeros. Only the segments of a segmentation share
    /// a place.
    std::map<Place, DicomStack> places;
};

/// Makes a dataset, without metadata, that reads the volume's texels on request.
Dataset datasetOfVolume(DicomVolume volume);

/// Whether depths in increasing order lie at even steps, but for the rounding of their digits.
bool areEvenlySpaced(const std::vector<double>& depths);

}  // namespace texelscope
