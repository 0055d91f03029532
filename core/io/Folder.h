#pragma once

#include "core/io/Open.h"

namespace texelscope {

/// Opens a folder. A Zarr store or a folder of DICOM series is opened as that format. In any other folder,
/// numbered pictures of one shape become a stack, and each other readable file or store gives its datasets.
Contents openFolder(const std::filesystem::path& folder, const OpenOptions& options);

/// Sorts files of one folder so that slice2 comes before slice10.
std::vector<std::filesystem::path> inNaturalOrder(const std::vector<std::filesystem::path>& files);

/// Picks out the files whose names differ only in their numbers, provided that they are most of the files of
/// their kind.
std::vector<std::filesystem::path> numberedSeries(const std::vector<std::filesystem::path>& files);

/// The files in a folder, in natural order, without hidden files or the data files of header/data pairs.
std::vector<std::filesystem::path> filesIn(const std::filesystem::path& folder);
/// The Zarr stores in a folder, in natural order.
std::vector<std::filesystem::path> storesIn(const std::filesystem::path& folder);

}  // namespace texelscope
