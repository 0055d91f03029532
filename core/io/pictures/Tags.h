#pragma once

#include "core/data/Dataset.h"

// Metadata that the headers of several picture formats store in the same way.

namespace texelscope {

/// The `HeaderField::type` of an ICC colour profile.
inline constexpr std::string_view iccProfileType = "ICC";

/// Adds an Exif block's tags to the metadata, and takes the orientation and the colour space from them. The
/// block starts with "Exif", or with its TIFF header.
void applyExif(Dataset& dataset, std::string_view block);

/// Keeps an ICC profile for writers. The profile never changes the values.
void addIccProfile(Dataset& dataset, std::string_view profile);

/// The dataset's header field of the given type, or null if it has none.
const HeaderField* fieldOfType(const Dataset& dataset, std::string_view type);

/// Sets the sRGB flag where a texture unit could undo the encoding: for bytes, but not grey with alpha.
void markAsSrgb(Dataset& dataset);

/// Gives texels that are not square their shape. `aspect` is the width of one divided by its height.
void setTexelAspect(Geometry& geometry, double aspect);

/// Sets the texel aspect ratio from the texels per unit of length, which files round to whole numbers.
void setTexelDensities(Geometry& geometry, double across, double down);

/// Whether a spacing says no more than `setTexelAspect` does.
bool isOnlyTexelAspect(const Geometry& geometry);

}  // namespace texelscope
