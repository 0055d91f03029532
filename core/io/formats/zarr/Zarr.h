#pragma once

#include "core/io/Format.h"

namespace texelscope {

bool isZarrStore(const std::filesystem::path& folder);

/// Writes OME-Zarr 0.4, with a pyramid, into a folder that does not exist yet.
Warnings writeOmeZarr(const Dataset& dataset, const std::filesystem::path& folder, const Task& task);

}  // namespace texelscope
