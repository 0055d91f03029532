#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace texelscope {

/// A named value in a NetCDF, HDF5 or Zarr file. The value is text or numbers.
struct Attribute {
    std::string name;
    std::string text;
    std::vector<double> numbers;
    /// Whether the file gives the numbers a floating-point type.
    bool hasFloats = false;
};

using Attributes = std::vector<Attribute>;

/// The attribute with this name, or an empty attribute if there is none.
const Attribute& attributeOf(const Attributes& attributes, std::string_view name);

/// An attribute's numbers, also where its text spells them. The list is empty for any other text.
std::vector<double> numbersOf(const Attribute& attribute);

/// Whether `word`, in any case, is in `words`, a list of lower-case words separated by spaces.
bool isOneOf(std::string_view word, std::string_view words);

}  // namespace texelscope
