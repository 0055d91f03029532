#pragma once

#include "core/io/Format.h"

#include <ImfChannelList.h>
#include <ImfHeader.h>

namespace texelscope {

struct ExrChannel {
    /// The channel's name in the file.
    std::string name;
    Imf::Channel format;
    /// The channel's name in the dataset. RY, Y and BY become R, G and B.
    std::string shownName;
};

/// A header's channels, layer by layer, with R, G, B and A first in each layer.
std::vector<ExrChannel> orderedChannels(const Imf::Header& header);

ScalarType scalarOf(Imf::PixelType type);
/// The narrowest type that holds every value of each of `types`.
ScalarType commonType(const std::vector<Imf::PixelType>& types);

/// Describes a part as a dataset that lacks only its layout and its source.
Dataset describeExrPart(const Imf::Header& header);

/// The types that an OpenEXR file gave the dataset's channels, if they differ from each other and the dataset
/// still has their common type. Otherwise the list is empty.
std::vector<Imf::PixelType> mixedExrTypes(const Dataset& dataset);

/// Gives a header the attributes that the dataset's file had, and returns their names.
std::vector<std::string> restoreExrAttributes(const Dataset& dataset, Imf::Header& header);

Writer exrWriter();

/// Starts OpenEXR's decoding threads, which the library does not do by itself.
void startExrThreads();

}  // namespace texelscope
