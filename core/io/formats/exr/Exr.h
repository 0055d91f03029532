#pragma once

#include "core/io/Format.h"

#include <ImfChannelList.h>
#include <ImfHeader.h>

namespace texelscope {

struct ExrChannel {
    /// The name in the file.
    std::string name;
    Imf::Channel format;
    /// The name in the dataset. RY, Y and BY become R, G and B.
    std::string shownName;
};

/// Layer by layer, with R, G, B and A first in each.
std::vector<ExrChannel> orderedChannels(const Imf::Header& header);

ScalarType scalarOf(Imf::PixelType type);
/// The narrowest type that holds every value of each of them.
ScalarType commonType(const std::vector<Imf::PixelType>& types);

/// Everything about a part but its layout and its source.
Dataset describeExrPart(const Imf::Header& header);

/// The types that an OpenEXR file gave the dataset's channels, if they differ from each other and the
/// dataset still has their common type. Otherwise empty.
std::vector<Imf::PixelType> mixedExrTypes(const Dataset& dataset);

/// Gives a header the attributes that the dataset's file had, and returns their names.
std::vector<std::string> restoreExrAttributes(const Dataset& dataset, Imf::Header& header);

Writer exrWriter();

/// OpenEXR decodes on its own threads, which it starts only when told to.
void startExrThreads();

}  // namespace texelscope
