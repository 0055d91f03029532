#include "core/data/ScalarType.h"

#include "core/base/Errors.h"

#include <fmt/format.h>

#include <vector>

namespace texelscope {

ScalarType parseScalarType(std::string_view name) {
    std::vector<std::string_view> names;
    for (const ScalarTraits& traits : scalarTypes) {
        if (traits.name == name) return traits.type;
        names.push_back(traits.name);
    }
    throw Error(fmt::format("\"{}\" is not a type. Use one of {}.", name, fmt::join(names, ", ")));
}

}  // namespace texelscope
