#pragma once

#include "core/io/formats/exr/Exr.h"

// The names and types that a dataset's channels get in an OpenEXR file.

namespace texelscope {

/// The names to write for a dataset's channels. EXR sorts channels by name, so numbers are padded to keep
/// their order.
std::vector<std::string> exrChannelNames(const Dataset& dataset);

/// The types to write for a dataset's channels. Each channel keeps the type that its OpenEXR file gave it, if
/// that still holds all of its values.
std::vector<Imf::PixelType> exrChannelTypes(const Dataset& dataset, const Output& output, Warnings& warnings);

/// Extracts one channel of float64 texels, and converts it to the type that it has in the file.
HostBuffer narrowedPlane(Bytes doubles, std::int64_t channels, std::int64_t channel, Imf::PixelType type);

}  // namespace texelscope
