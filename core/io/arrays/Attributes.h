#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace texelscope {

/// A named value in a NetCDF, HDF5 or Zarr file. It holds text or numbers.
struct Attribute {
    std::string name;
    std::string text;
    std::vector<double> numbers;
    /// The file gives the numbers a floating-point type.
    bool hasFloats = false;
};

using Attributes = std::vector<Attribute>;

/// An empty attribute if there is none of that name.
const Attribute& attributeOf(const Attributes& attributes, std::string_view name);

/// An attribute's numbers, also where its text spells them. Empty if it has other text.
std::vector<double> numbersOf(const Attribute& attribute);

/// Whether a word, in any case, is among lower-case words between spaces.
bool isOneOf(std::string_view word, std::string_view words);

}  // namespace texelscope
