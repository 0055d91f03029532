#pragma once

#include "core/engine/graph/ImageRequest.h"

namespace texelscope {

std::vector<Filter> smoothingFilters();
std::vector<Filter> morphologyFilters();
std::vector<Filter> edgeFilters();
std::vector<Filter> valueFilters();
std::vector<Filter> gridFilters();
std::vector<Filter> fieldFilters();

/// The step that turns a field into the colours of its directions. It is in no table.
Step directionStep();

inline constexpr std::string_view kernelFilterName = "kernel";

/// It only stands for the user's kernels in lists. Each file has a filter of its own.
Filter kernelFilter();

/// Reads a file and the parameters that it declares. Nothing is compiled yet.
SharedFilter kernelFilterFrom(const std::filesystem::path& path);

/// The step that turns an image into its error against another of the same shape. It is in no table.
Step differenceFrom(ImageRequest reference, DifferenceKind kind);

}  // namespace texelscope
