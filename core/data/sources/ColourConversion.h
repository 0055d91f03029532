#pragma once

#include "core/data/Dataset.h"

namespace texelscope {

/// How a picture's numbers stand for colours.
struct ColourEncoding {
    bool operator==(const ColourEncoding&) const = default;

    /// The number for full brightness, and for opaque alpha.
    double white = 1;
    /// Whether the numbers are linear light. Otherwise they are encoded as sRGB.
    bool linearLight = false;
    bool premultiplied = false;
};

/// The number for full brightness in a picture of this type: 1 for floats, and the largest integer otherwise.
double whiteOf(ScalarType type);

/// The picture as float64 numbers that give the same look in another encoding. Channels that are neither
/// colour nor alpha keep their values.
Dataset recoloured(const Dataset& picture, const ColourEncoding& from, const ColourEncoding& to);

}  // namespace texelscope
