#pragma once

#include <cmath>

#include "core/data/Dataset.h"
#include "core/data/VisitScalar.h"
#include "core/io/arrays/Attributes.h"

namespace texelscope {

/// The stored numbers that mean "no value".
struct MissingData {
    /// Reads `_FillValue`, `missing_value`, `valid_range`, `valid_min` and `valid_max`, as CF 2.5.1 defines
    /// them. `wraps` says that the attributes are signed and the dataset's numbers are not.
    static MissingData of(const Attributes& attributes, const Dataset& dataset, bool wraps);

    /// Gives a dataset the fill value, and makes every other missing number read as the fill value.
    void applyTo(Dataset& dataset) const;

    std::vector<double> marks;
    /// The valid range. Numbers outside it count as missing too.
    ValueRange valid{-HUGE_VAL, HUGE_VAL};
};

/// What NetCDF stores in place of a value that was never written. Bytes have no such number.
std::optional<double> netCdfDefaultFill(ScalarType type);

/// Whether any element of `scalars` equals `number`.
bool containsNumber(ScalarType type, Bytes scalars, double number);

/// The lowest and the highest number of a type.
ValueRange rangeOfType(ScalarType type);

/// Converts a number to a scalar type. Beyond an integer type's range the result saturates, and NaN becomes
/// the lowest integer.
template <class T>
Arithmetic<T> saturatedCast(double number) {
    if constexpr (std::is_integral_v<T>) {
        if (number >= static_cast<double>(std::numeric_limits<T>::max()))
            return std::numeric_limits<T>::max();
        if (!(number > static_cast<double>(std::numeric_limits<T>::min())))
            return std::numeric_limits<T>::min();
    }
    return static_cast<Arithmetic<T>>(number);
}

}  // namespace texelscope
