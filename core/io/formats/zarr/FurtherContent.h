#pragma once

#include "core/data/Dataset.h"

#include <filesystem>

namespace texelscope {

/// What a Zarr store holds besides the levels of its first dataset: other arrays, and files of other kinds.
std::vector<std::string> furtherZarrContent(const std::filesystem::path& store,
                                            std::span<const Dataset> datasets);

}  // namespace texelscope
