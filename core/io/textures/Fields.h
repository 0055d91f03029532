#pragma once

#include "core/io/textures/TexelFormat.h"

namespace texelscope {

enum class FieldKind : std::uint8_t { Unorm, Snorm, Uint, Sint, Float, SharedExponent };

/// Some bits of an uncompressed texel. `letter` is the one in the format's name.
struct Field {
    char letter = 'X';
    int bits = 0;
    int offset = 0;
    std::optional<FieldKind> kind;

    bool isSigned() const { return kind == FieldKind::Snorm || kind == FieldKind::Sint; }
};

/// Parses the fields in a format's name, from the lowest bits up. Returns none unless the whole name is
/// understood.
std::vector<Field> parseFields(std::string_view name);

/// An uncompressed format from its name. Returns nothing if the name does not list fields that can be read.
std::optional<TexelFormat> fieldFormat(std::string_view name);

}  // namespace texelscope
