#pragma once

#include "core/data/Encoding.h"
#include "core/data/geometry/Affine.h"

namespace texelscope {

inline constexpr Primaries rec709Primaries{0.64F, 0.33F, 0.3F, 0.6F, 0.15F, 0.06F, 0.3127F, 0.329F};
/// The primaries with which R, G and B are CIE X, Y and Z.
inline constexpr Primaries xyzPrimaries{1, 0, 0, 1, 0, 0, 1.0F / 3, 1.0F / 3};

/// Whether two sets of primaries differ by no more than the rounding of a file's numbers.
bool samePrimaries(const Primaries& one, const Primaries& other);

/// The value for `Encoding::primaries`: nothing for Rec. 709, or for numbers that span no colour space.
std::optional<Primaries> unlessRec709(const Primaries& primaries);

/// The matrix that converts linear colours to Rec. 709. Bradford adaptation maps white to white, except that
/// CIE XYZ is absolute.
Transform toRec709(const Primaries& primaries);

}  // namespace texelscope
