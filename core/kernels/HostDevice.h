#pragma once

#include "core/base/Vector3.h"
#include "core/data/ScalarType.h"

#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__
#else
#define HOST_DEVICE
#endif

// Arrays stay in registers only if every index is known once functions are inlined and loops unrolled.
#define ALWAYS_INLINE HOST_DEVICE __attribute__((always_inline)) inline
#ifdef __CUDA_ARCH__
#define UNROLL _Pragma("unroll")
#else
#define UNROLL
#endif

namespace texelscope {

using Int3 = Vector3<int>;
using Float3 = Vector3<float>;

/// Calls `visitor.operator()<T>()` with the type that kernels see for a stored type. A texture unit
/// widens narrow types as it fetches them, so there are only six.
template <class Visitor>
decltype(auto) visitFetched(ScalarType type, const Visitor& visitor) {
    if (type == ScalarType::Float64) return visitor.template operator()<double>();
    if (type == ScalarType::UInt64) return visitor.template operator()<std::uint64_t>();
    if (type == ScalarType::Int64) return visitor.template operator()<std::int64_t>();
    if (isFloat(type)) return visitor.template operator()<float>();
    if (traitsOf(type).kind == ScalarKind::Signed) return visitor.template operator()<std::int32_t>();
    return visitor.template operator()<std::uint32_t>();
}

}  // namespace texelscope
