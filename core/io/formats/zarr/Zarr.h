#pragma once

#include "core/io/Format.h"

namespace texelscope {

bool isZarrStore(const std::filesystem::path& folder);

/// The URL of a store, given that or the URL of one of the files that describe it.
std::string storeUrlOf(const std::string& url);
/// Opens the store at a URL. Nothing else in the library uses the network.
std::vector<Dataset> openRemoteZarr(const std::string& url, const OpenOptions& options);

/// Writes OME-Zarr 0.4, with a pyramid, into a folder that does not exist yet.
Warnings writeOmeZarr(const Dataset& dataset, const std::filesystem::path& folder, const Task& task);

}  // namespace texelscope
