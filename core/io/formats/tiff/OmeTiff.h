#pragma once

#include "core/io/Format.h"
#include "core/io/formats/tiff/TiffFile.h"

namespace texelscope {

/// The namespace of the annotation which holds the unit and the kind of an image's values.
inline constexpr const char* omeValuesNamespace = "texelscope/values";

/// Makes a dataset of each image that an OME-XML description lists. An image's planes may be in other files
/// too.
std::vector<Dataset> omeImages(const std::string& xml, const std::vector<TiffPage>& pages,
                               const OpenOptions& options);

Warnings writeOmeTiff(const Dataset& dataset, const std::filesystem::path& path, const Task& task);

}  // namespace texelscope
