#pragma once

#include <nifti2_io.h>

#include "core/data/FileHeader.h"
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

struct NiftiExtension {
    std::int32_t code = 0;
    std::string data;
};

/// How warnings name the parts of a header.
inline constexpr std::string_view niftiSpaceSubject = "the name of the space";
inline constexpr std::string_view niftiIntentSubject = "the intent";
inline constexpr std::string_view niftiTimingSubject = "the slice timing";
inline constexpr std::string_view niftiExtensionSubject = "the header's extensions";

struct NiftiHeader : FileHeader {
    using FileHeader::FileHeader;

    /// Whether the header names a standard space, such as MNI's. Many writers call any space aligned.
    bool namesSpace() const { return std::max(sformCode, qformCode) > NIFTI_XFORM_ALIGNED_ANAT; }
    bool timesSlices() const { return sliceCode != NIFTI_SLICE_UNKNOWN || sliceDuration > 0; }

    int sformCode = 0;
    int qformCode = 0;
    /// The geometry of the file's qform, if that differs from the sform's.
    std::optional<Geometry> qform;

    int intentCode = 0;
    std::array<double, 3> intentParameters{};
    std::string intentName;

    int timeUnit = 0;
    double timeStep = 1;
    int dimInfo = 0;
    int sliceCode = 0;
    std::int64_t sliceStart = 0;
    std::int64_t sliceEnd = 0;
    double sliceDuration = 0;

    std::vector<NiftiExtension> extensions;
};

constexpr bool isLabelIntent(int code) {
    return code == NIFTI_INTENT_LABEL || code == NIFTI_INTENT_NEURONAME;
}

/// The directions of a displacement's components, which are in RAS. Other vectors are in LPS, as ITK writes
/// them.
inline constexpr Vector3<Real3> rasComponents{{-1, 0, 0}, {0, -1, 0}, {0, 0, 1}};

inline bool hasRasComponents(const Dataset& dataset) {
    return dataset.layout.image.channels <= 3 && dataset.geometry.oriented &&
           dataset.componentAxes == rasComponents;
}

Writer niftiWriter();

}  // namespace texelscope
