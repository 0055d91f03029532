#pragma once

#include "core/io/Format.h"
#include "core/io/formats/vdb/VdbLibrary.h"

namespace texelscope {

const VdbLibrary& vdbLibrary();

/// Runs one of the plug-in's functions, and turns its failure into BadData.
void runVdbLibrary(const std::function<void()>& work);

Warnings writeVdb(std::span<const Dataset> datasets, Output& output);
/// The names of the grids that `writeVdb` makes.
std::vector<std::string> gridNamesOf(std::span<const Dataset> datasets);

}  // namespace texelscope
