#pragma once

#include "core/data/ScalarType.h"

#include <cstddef>
#include <string>
#include <variant>

namespace texelscope {

/// One value of any scalar type, with no digit lost.
using Number = std::variant<std::int64_t, std::uint64_t, float, double>;

template <class T>
Number numberOf(T value) {
    if constexpr (std::is_floating_point_v<T> || std::is_same_v<T, std::uint64_t>)
        return value;
    else
        return static_cast<std::int64_t>(value);
}

Number loadNumber(ScalarType type, const std::byte* scalar);

/// Makes a Number of the given type from `value`, which that type must hold exactly.
Number numberOfType(ScalarType type, double value);

double toDouble(const Number& number);

/// The shortest text that reads back as the same value.
std::string toText(const Number& number);

/// Formats a number with at most `digits` significant digits.
std::string toRoundedText(double number, int digits);

}  // namespace texelscope
