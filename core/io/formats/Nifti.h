#pragma once

#include <nifti2_io.h>

#include "core/io/Format.h"

namespace texelscope {

struct NiftiType {
    int code;
    ScalarType type;
    int channels = 1;
};

inline constexpr std::array<NiftiType, 14> niftiTypes{{
    {DT_UINT8, ScalarType::UInt8},
    {DT_INT8, ScalarType::Int8},
    {DT_UINT16, ScalarType::UInt16},
    {DT_INT16, ScalarType::Int16},
    {DT_UINT32, ScalarType::UInt32},
    {DT_INT32, ScalarType::Int32},
    {DT_UINT64, ScalarType::UInt64},
    {DT_INT64, ScalarType::Int64},
    {DT_FLOAT32, ScalarType::Float32},
    {DT_FLOAT64, ScalarType::Float64},
    {DT_COMPLEX64, ScalarType::Float32, 2},
    {DT_COMPLEX128, ScalarType::Float64, 2},
    {DT_RGB24, ScalarType::UInt8, 3},
    {DT_RGBA32, ScalarType::UInt8, 4},
}};

Writer niftiWriter();

}  // namespace texelscope
