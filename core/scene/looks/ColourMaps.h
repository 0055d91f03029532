#pragma once

#include "core/data/Dataset.h"
#include "core/scene/looks/Argb.h"

#include <functional>

#include <string>

namespace texelscope {

/// matplotlib's own spelling of a colour map's name. Throws Error if it has no such map.
std::string knownColourMap(std::string_view name);

/// The colours of a map, from low values to high.
using ColourMap = std::array<Argb, 256>;

const ColourMap& colourMapOf(std::string_view name);

/// A colour map resampled through a curve, which takes a fraction of the range to a fraction of the colour
/// map.
ColourMap colourMapOf(std::string_view name, const std::function<double(double)>& curve);

/// The colour maps to offer in a list.
inline constexpr std::array offeredColourMaps{"gray",    "gray_r",   "bone",     "viridis", "magma",
                                              "inferno", "plasma",   "cividis",  "turbo",   "hot",
                                              "RdBu_r",  "coolwarm", "twilight", "tab20",   "nipy_spectral"};
inline constexpr std::string_view divergingColourMap = "RdBu_r";
inline constexpr std::string_view cyclicColourMap = "twilight";
inline constexpr std::string_view pathColourMap = "viridis";
/// The colour map that labels start with. For labels it stands for a colour of each label's own.
inline constexpr std::string_view labelColourMap = "nipy_spectral";

}  // namespace texelscope
