#pragma once

#include "core/data/ScalarType.h"
#include "core/kernels/filters/Footprint.h"
#include <array>
#include <memory>
#include <variant>
#include <vector>

namespace texelscope {

// The operations on masks and labels. Each takes the channels of an image one by one.

/// Numbers the connected components of what is not 0, in the order of their first texels.
struct Components {
    /// The most axes along which two neighbours may differ.
    int connectivity = 1;
};

/// Adds to a mask the background that cannot be reached from the image's edge.
struct FillHoles {};

/// The Euclidean distance to the nearest texel that is 0.
struct Distance {
    Real3 spacing{1, 1, 1};
    /// The position of each texel along an axis that is unevenly spaced. Empty for any other axis.
    std::array<std::vector<double>, 3> places;
};

/// Marks the peaks from which every way to a higher one descends by at least `height`.
struct Maxima {
    double height = 1;
    /// Marks all that is less than `height` below such a peak too, which joins equal peaks on one ridge.
    bool marksDomes = false;
};

/// Floods the first input from the labels of the second, within the mask of any third.
struct Watershed {
    bool floodsFromAbove = false;
    /// Gives a new label to each piece of the mask that has no seed. The seeds must then be positive.
    bool labelsTheRest = false;
};

/// Sets the labels to 0 whose objects are too small, too large, or at the edge.
struct KeepObjects {
    /// The range of the counts of texels that are kept.
    std::uint64_t least = 0;
    std::uint64_t most = 0;
    bool dropsAtEdge = false;
};

enum class LevelMethod : std::uint8_t { Otsu, Triangle, Li, Largest, Median };

/// Finds a threshold or another level of each channel, as one texel.
struct Levels {
    LevelMethod method = LevelMethod::Otsu;
    /// The type of the input's values after their rescale.
    ScalarType valueType = ScalarType::Float32;
};

/// Replaces each label by a float32 from a list, or by NaN if it is not listed.
struct LookUp {
    struct Entry {
        /// The bits of the label as a 64-bit integer.
        std::uint64_t label;
        float value;
    };

    /// The entries in the order of their labels.
    std::shared_ptr<const std::vector<Entry>> entries;
};

struct ObjectOperation {
    /// Whether the operation is an algorithm, which computes the whole result at once.
    bool isAlgorithm() const { return !std::holds_alternative<LookUp>(kind); }
    Footprint footprint() const { return isAlgorithm() ? Footprint::whole() : Footprint::point(); }

    std::variant<Components, FillHoles, Distance, Maxima, Watershed, KeepObjects, Levels, LookUp> kind;
};

}  // namespace texelscope
