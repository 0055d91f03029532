#pragma once

#include "core/data/ScalarType.h"

#include <Imath/half.h>

#include <cstddef>
#include <cstring>
#include <type_traits>

namespace texelscope {

using Half = Imath::half;

/// Calls `visitor.operator()<T>()` with the host's C++ type for `type`.
template <class Visitor>
decltype(auto) visitScalar(ScalarType type, const Visitor& visitor) {
    switch (type) {
    case ScalarType::UInt8: return visitor.template operator()<std::uint8_t>();
    case ScalarType::Int8: return visitor.template operator()<std::int8_t>();
    case ScalarType::UInt16: return visitor.template operator()<std::uint16_t>();
    case ScalarType::Int16: return visitor.template operator()<std::int16_t>();
    case ScalarType::UInt32: return visitor.template operator()<std::uint32_t>();
    case ScalarType::Int32: return visitor.template operator()<std::int32_t>();
    case ScalarType::UInt64: return visitor.template operator()<std::uint64_t>();
    case ScalarType::Int64: return visitor.template operator()<std::int64_t>();
    case ScalarType::Float16: return visitor.template operator()<Half>();
    case ScalarType::Float32: return visitor.template operator()<float>();
    case ScalarType::Float64: break;
    }
    return visitor.template operator()<double>();
}

/// The type in which a stored scalar takes part in arithmetic.
template <class T>
using Arithmetic = std::conditional_t<std::is_same_v<T, Half>, float, T>;

template <class T>
Arithmetic<T> loadScalar(const std::byte* scalars, std::int64_t index) {
    T value;
    std::memcpy(&value, scalars + (index * sizeof(T)), sizeof(T));
    return value;
}

template <class T>
void storeScalar(std::byte* scalars, std::int64_t index, T value) {
    std::memcpy(scalars + (index * sizeof(T)), &value, sizeof(T));
}

}  // namespace texelscope
