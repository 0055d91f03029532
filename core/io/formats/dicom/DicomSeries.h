#pragma once

#include "core/io/formats/dicom/DicomSlice.h"

namespace texelscope {

/// A file that cannot be read.
struct DicomFailure {
    /// The file's series, or empty if the file is too damaged to tell.
    std::string series;
    std::string seriesName;
    std::filesystem::path path;
    std::string cause;
};

/// The datasets of every series that has no failure. The main one has a warning for each series that was left
/// out. If no series is left, the first failure is thrown, as a FileError.
std::vector<Dataset> datasetsOfStudy(DicomStack slices, std::vector<DicomFailure> failures);

}  // namespace texelscope
