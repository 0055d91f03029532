#pragma once

#include "core/io/arrays/Attributes.h"
#include "core/io/arrays/ChunkedArray.h"

namespace texelscope {

/// What a classic NetCDF file is to hold. The variables' data follows it in their order, each padded to four
/// bytes.
struct NetCdfHeader {
    struct Variable {
        std::string name;
        /// The variable's dimensions, as indices into the header's.
        Shape dimensions;
        ScalarType type = ScalarType::Float64;
        /// The attributes to write. Any without text or numbers is left out.
        Attributes attributes;
    };

    /// Encodes the header with 64-bit offsets, or as CDF-5 where a type or a size needs that.
    std::string encoded() const;

    std::vector<std::pair<std::string, std::int64_t>> dimensions;
    Attributes attributes;
    std::vector<Variable> variables;
};

/// Encodes values as big-endian scalars. Numbers beyond an integer type's range saturate.
std::string bigEndianScalars(ScalarType type, const std::vector<double>& values);

}  // namespace texelscope
