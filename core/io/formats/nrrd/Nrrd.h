#pragma once

#include "core/data/FileHeader.h"
#include "core/io/Format.h"
#include "core/io/arrays/ValueKindKey.h"

#include <array>

// What the NRRD reader and writer share.

namespace texelscope {

/// Every name that NRRD has for a type, between commas. The writer uses the first.
inline constexpr std::array<std::pair<ScalarType, std::string_view>, 10> nrrdTypeNames{{
    {ScalarType::UInt8, "uint8,uchar,unsigned char,uint8_t"},
    {ScalarType::Int8, "int8,signed char,int8_t,char"},
    {ScalarType::UInt16, "uint16,ushort,unsigned short,unsigned short int,uint16_t"},
    {ScalarType::Int16, "int16,short,short int,signed short,signed short int,int16_t"},
    {ScalarType::UInt32, "uint32,uint,unsigned int,uint32_t"},
    {ScalarType::Int32, "int32,int,signed int,int32_t"},
    {ScalarType::UInt64, "uint64,ulonglong,unsigned long long,unsigned long long int,uint64_t"},
    {ScalarType::Int64,
     "int64,longlong,long long,long long int,signed long long,signed long long int,int64_t"},
    {ScalarType::Float32, "float,float32"},
    {ScalarType::Float64, "double,float64"},
}};

struct NrrdHeader : FileHeader {
    using FileHeader::FileHeader;

    /// The kind of the channel axis, such as "3D-symmetric-matrix", or empty if the file gives none.
    std::string channelKind;
    std::string content;
};

/// Whether a key is one of those with which Slicer describes a segmentation, such as "Segment0_Name".
inline bool isSegmentKey(std::string_view key) {
    return key.starts_with("Segmentation_") ||
           (key.starts_with("Segment") && key.size() > 7 && key[7] >= '0' && key[7] <= '9');
}

Warnings writeNrrd(const Dataset& given, Output& output);

}  // namespace texelscope
