#pragma once

#include "core/io/formats/vdb/VdbLibrary.h"

#include <openvdb/openvdb.h>

namespace texelscope {

/// OpenVDB's classes of grids, in the order of `GridFacts::Class`.
inline constexpr std::array vdbGridClasses{openvdb::GRID_UNKNOWN, openvdb::GRID_LEVEL_SET,
                                           openvdb::GRID_FOG_VOLUME, openvdb::GRID_STAGGERED};

std::vector<SparseGrid> readVdbGrids(const ByteReader& file);
void writeVdbGrids(std::span<const GridToWrite> grids, const ByteWriter& file);

}  // namespace texelscope
