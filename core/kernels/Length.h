#pragma once

#include "core/kernels/HostDevice.h"
#include <cmath>

namespace texelscope {

/// The length of a vector, even if the squares of its components leave a float's range.
template <class Real>
ALWAYS_INLINE Real safeLengthOf(const Vector3<Real>& vector) {
    const Real squares = vector.dot(vector);
    if (sizeof(Real) == 8 || (squares > Real(1e-30) && squares < Real(1e30))) return std::sqrt(squares);
    const Vector3<Real> scaled = vector * (squares < 1 ? Real(0x1p80) : Real(0x1p-80));
    return std::sqrt(scaled.dot(scaled)) * (squares < 1 ? Real(0x1p-80) : Real(0x1p80));
}

}  // namespace texelscope
