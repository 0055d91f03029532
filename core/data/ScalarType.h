#pragma once

#include <array>
#include <cstdint>

#include <optional>
#include <string_view>

namespace texelscope {

enum class ScalarType : std::uint8_t {
    UInt8,
    Int8,
    UInt16,
    Int16,
    UInt32,
    Int32,
    UInt64,
    Int64,
    Float16,
    Float32,
    Float64
};

/// The kind of a scalar type. The values are NumPy's letters for the kinds.
enum class ScalarKind : char { Unsigned = 'u', Signed = 'i', Float = 'f' };

struct ScalarTraits {
    ScalarType type;
    std::string_view name;
    ScalarKind kind;
    int bytes;
};

inline constexpr std::array<ScalarTraits, 11> scalarTypes{{
    {ScalarType::UInt8, "uint8", ScalarKind::Unsigned, 1},
    {ScalarType::Int8, "int8", ScalarKind::Signed, 1},
    {ScalarType::UInt16, "uint16", ScalarKind::Unsigned, 2},
    {ScalarType::Int16, "int16", ScalarKind::Signed, 2},
    {ScalarType::UInt32, "uint32", ScalarKind::Unsigned, 4},
    {ScalarType::Int32, "int32", ScalarKind::Signed, 4},
    {ScalarType::UInt64, "uint64", ScalarKind::Unsigned, 8},
    {ScalarType::Int64, "int64", ScalarKind::Signed, 8},
    {ScalarType::Float16, "float16", ScalarKind::Float, 2},
    {ScalarType::Float32, "float32", ScalarKind::Float, 4},
    {ScalarType::Float64, "float64", ScalarKind::Float, 8},
}};

constexpr const ScalarTraits& traitsOf(ScalarType type) {
    return scalarTypes[static_cast<std::size_t>(type)];
}
constexpr std::string_view nameOf(ScalarType type) {
    return traitsOf(type).name;
}
constexpr int bytesOf(ScalarType type) {
    return traitsOf(type).bytes;
}
constexpr bool isFloat(ScalarType type) {
    return traitsOf(type).kind == ScalarKind::Float;
}

constexpr std::optional<ScalarType> scalarTypeOf(ScalarKind kind, int bytes) {
    for (const ScalarTraits& traits : scalarTypes)
        if (traits.kind == kind && traits.bytes == bytes) return traits.type;
    return std::nullopt;
}

/// Parses NumPy's name for a type. Throws an Error that lists the names for any other word.
ScalarType parseScalarType(std::string_view name);

}  // namespace texelscope
