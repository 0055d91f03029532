#pragma once

#include "core/io/Format.h"

namespace texelscope {

/// MetaImage's names for scalar types. Where a type has two names, the first is the one to write. MET_LONG is
/// 32 bits wide on every platform.
inline constexpr std::array<std::pair<std::string_view, ScalarType>, 12> metaImageTypes{{
    {"MET_UCHAR", ScalarType::UInt8},
    {"MET_CHAR", ScalarType::Int8},
    {"MET_USHORT", ScalarType::UInt16},
    {"MET_SHORT", ScalarType::Int16},
    {"MET_UINT", ScalarType::UInt32},
    {"MET_INT", ScalarType::Int32},
    {"MET_ULONG", ScalarType::UInt32},
    {"MET_LONG", ScalarType::Int32},
    {"MET_ULONG_LONG", ScalarType::UInt64},
    {"MET_LONG_LONG", ScalarType::Int64},
    {"MET_FLOAT", ScalarType::Float32},
    {"MET_DOUBLE", ScalarType::Float64},
}};

/// The key for the unit of the values, for which MetaImage has no field of its own.
inline constexpr std::string_view metaImageValueUnitKey = "ValueUnit";

/// Whether a field describes a file's storage. Any other is the user's own.
bool isStorageField(std::string_view key);

std::optional<std::filesystem::path> metaImageDataFile(const std::filesystem::path& header, bool compresses);
Warnings writeMetaImage(const Dataset& given, Output& output);

}  // namespace texelscope
