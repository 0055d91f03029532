#pragma once

#include "core/data/Dataset.h"

// NRRD and MetaImage have no field that marks masks and labels, so Texelscope uses a key of its own.

namespace texelscope {

inline constexpr std::string_view valueKindKey = "ValueKind";

constexpr std::string_view valueKindText(ValueKind kind) {
    return kind == ValueKind::Mask ? "mask" : "labels";
}

constexpr ValueKind valueKindNamed(std::string_view text) {
    if (text == valueKindText(ValueKind::Mask)) return ValueKind::Mask;
    return text == valueKindText(ValueKind::Labels) ? ValueKind::Labels : ValueKind::Quantity;
}

}  // namespace texelscope
