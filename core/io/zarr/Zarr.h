#pragma once

#include "core/io/Format.h"

namespace texelscope {

bool isZarrStore(const std::filesystem::path& folder);

/// OME-Zarr 0.4, with a pyramid, into a folder that does not exist yet.
Warnings writeOmeZarr(const Dataset& dataset, const std::filesystem::path& folder, const Task& task);

/// The names that OME-Zarr has for units of time, by their symbols.
inline constexpr std::array<std::pair<std::string_view, std::string_view>, 6> timeUnitNames{
    {{"us", "microsecond"},
     {"ms", "millisecond"},
     {"s", "second"},
     {"min", "minute"},
     {"h", "hour"},
     {"d", "day"}}};

}  // namespace texelscope
