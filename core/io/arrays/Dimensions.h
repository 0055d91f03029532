#pragma once

#include "core/io/arrays/Attributes.h"
#include "core/io/arrays/ChunkedArray.h"

namespace texelscope {

/// A named axis of an array, with the attributes and values of the variable that holds its coordinates.
struct Dimension {
    const std::string& text(std::string_view attribute) const {
        return attributeOf(attributes, attribute).text;
    }

    std::string name;
    std::int64_t length = 0;
    Attributes attributes;
    SharedCoordinates coordinates;
};

/// The letters of `--axes` for dimensions, slowest first. Time, channels, x, y and z are known by their names
/// and attributes. The others take the letters that are left, from the fastest on.
std::string lettersOf(const std::vector<Dimension>& dimensions);

/// Gives a dataset the geometry and the times of the dimensions that its `axes` stand for.
void applyCoordinates(Dataset& dataset, const std::vector<Dimension>& dimensions);

/// The attribute with which a y coordinate says that it grows down the screen, as a picture's rows do.
inline constexpr std::string_view screenDirectionAttribute = "screen_direction";

}  // namespace texelscope
