#pragma once

#include "core/io/formats/czi/CziFile.h"

namespace texelscope {

/// The shape of a subblock's stored pixels. Any further dimensions that it spans count as z.
ImageShape storedShapeOf(const CziSubblock& subblock);

/// Throws BadData that names the compression, unless `decodeSubblock` knows it.
void requireKnownCompression(const CziSubblock& subblock);

/// Decodes all of a subblock. Colours come as red, green and blue.
void decodeSubblock(const CziSubblock& subblock, WritableBytes out);

/// Reads whole rows of an uncompressed subblock, counted through all its planes.
void readSubblockRows(const CziSubblock& subblock, std::int64_t firstRow, WritableBytes out);

}  // namespace texelscope
