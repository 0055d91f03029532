#pragma once

#include <cstdlib>
#include <initializer_list>
#include <string>

namespace texelscope {

/// The value of the first of these environment variables that is set and not empty, or else an empty string.
inline std::string environmentValue(std::initializer_list<const char*> names) {
    for (const char* const name : names)
        if (const char* const value = secure_getenv(name); value != nullptr && *value != '\0') return value;
    return {};
}

}  // namespace texelscope
