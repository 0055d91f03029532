#pragma once

#include "core/io/Open.h"

namespace texelscope {

/// A Zarr store and DICOM series are what they are. In any other folder, numbered pictures of one shape
/// become a stack, and each other readable file or store gives its datasets.
Contents openFolder(const std::filesystem::path& folder, const OpenOptions& options);

/// Of some files, those whose names differ only in their numbers, if they are most of the files of their
/// kind.
std::vector<std::filesystem::path> numberedSeries(const std::vector<std::filesystem::path>& files);

/// In natural order, without the hidden ones and the data halves of pairs.
std::vector<std::filesystem::path> filesIn(const std::filesystem::path& folder);
/// The Zarr stores in a folder, in natural order.
std::vector<std::filesystem::path> storesIn(const std::filesystem::path& folder);

}  // namespace texelscope
