#pragma once

#include "core/io/arrays/Attributes.h"
#include "core/io/arrays/ChunkedArray.h"

namespace texelscope {

/// What a classic NetCDF file is to hold. The variables' data follows it in their order, each padded to four
/// bytes.
struct NetCdfHeader {
    struct Variable {
        std::string name;
        /// Indices into the header's dimensions.
        Shape dimensions;
        ScalarType type = ScalarType::Float64;
        /// Those without text or numbers are not written.
        Attributes attributes;
    };

    /// With 64-bit offsets, or in CDF-5 where a type or a size needs that.
    std::string encoded() const;

    std::vector<std::pair<std::string, std::int64_t>> dimensions;
    Attributes attributes;
    std::vector<Variable> variables;
};

/// Numbers beyond an integer type's range saturate.
std::string bigEndianScalars(ScalarType type, const std::vector<double>& values);

}  // namespace texelscope
