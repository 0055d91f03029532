#pragma once

#include <nlohmann/json.hpp>

#include "core/data/ScalarType.h"
#include "core/io/arrays/ChunkCoding.h"

namespace texelscope {

/// A type of element, from its name in NumPy, such as "<f4", or in Zarr 3, such as "float32".
struct ZarrType {
    /// Parses the name of a type. Throws BadData for a type that is not numeric.
    static ZarrType of(const nlohmann::json& name);

    std::size_t elementBytes() const {
        return static_cast<std::size_t>(bytesOf(scalar)) * (isComplex ? 2 : 1);
    }

    ScalarType scalar = ScalarType::UInt8;
    bool bigEndian = false;
    bool isComplex = false;
    bool isBool = false;
};

/// Adds one of numcodecs' compressors, filters or checksums, by its id in Zarr 2 or its name in Zarr 3.
/// Throws BadData for any other.
void addZarrCodec(ChunkCoding& coding, std::string_view name, const nlohmann::json& settings);

/// The bytes of one element that holds a `fill_value`.
std::vector<std::byte> zarrFillBytes(const ZarrType& type, const nlohmann::json& fill);

}  // namespace texelscope
