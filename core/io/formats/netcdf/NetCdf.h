#pragma once

#include "core/io/Format.h"

namespace texelscope {

/// The classic format's types, by their numbers from 1. The second is text, and those after the sixth need
/// CDF-5.
inline constexpr std::array netCdfTypes{ScalarType::Int8,  ScalarType::UInt8,   ScalarType::Int16,
                                        ScalarType::Int32, ScalarType::Float32, ScalarType::Float64,
                                        ScalarType::UInt8, ScalarType::UInt16,  ScalarType::UInt32,
                                        ScalarType::Int64, ScalarType::UInt64};
inline constexpr int netCdfText = 2;

/// The tags that begin the lists of a header.
enum NetCdfList : std::uint8_t { DimensionList = 10, VariableList, AttributeList };

Warnings writeNetCdf(std::span<const Dataset> datasets, Output& output);
/// The names of the variables that datasets are written as.
std::vector<std::string> netCdfNamesOf(std::span<const Dataset> datasets);
/// The variables of a file that are neither among its datasets nor their coordinates.
std::vector<std::string> furtherNetCdfContent(const std::filesystem::path& path,
                                              std::span<const Dataset> datasets);

/// Whether a file is HDF5. A NetCDF-4 file is HDF5 with dimension scales.
bool isHdf5(const File& file);
std::vector<Dataset> openHdf5(const SharedFile& file, const OpenOptions& options);

}  // namespace texelscope
