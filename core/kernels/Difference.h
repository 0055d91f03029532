#pragma once

#include "core/kernels/HostDevice.h"

#include <array>
#include <cmath>
#include <string_view>

namespace texelscope {

enum class DifferenceKind : std::uint8_t { Signed, Absolute, Relative };

inline constexpr std::array<std::string_view, 3> differenceNames{"signed", "absolute", "relative"};

/// The difference of a value from a reference. The result is 0 where the two are the same, even if both are
/// NaN or one infinity, and NaN where only one is NaN.
HOST_DEVICE inline double differenceOf(double value, double reference, DifferenceKind kind) {
    if (value == reference || (std::isnan(value) && std::isnan(reference))) return 0;
    const double difference = value - reference;
    if (kind == DifferenceKind::Signed) return difference;
    return kind == DifferenceKind::Absolute
               ? std::abs(difference)
               : std::abs(difference) / std::fmax(std::abs(value), std::abs(reference));
}

}  // namespace texelscope
