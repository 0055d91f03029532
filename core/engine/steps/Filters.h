#pragma once

#include "core/engine/graph/Filter.h"
#include "core/kernels/Difference.h"

namespace texelscope {

std::vector<Filter> smoothingFilters();
std::vector<Filter> morphologyFilters();
std::vector<Filter> edgeFilters();
std::vector<Filter> valueFilters();
std::vector<Filter> objectFilters();
std::vector<Filter> combiningFilters();
std::vector<Filter> gridFilters();
std::vector<Filter> fieldFilters();

Filter calcFilter();
Filter projectFilter();
Filter regridFilter();
/// The filter that stands for colour tables in lists. Each file has a filter of its own.
Filter lutFilter();

/// The filter that stands for the user's kernels in lists. Each file has a filter of its own.
Filter kernelFilter();
/// Reads a file and the parameters that it declares. Nothing is compiled yet.
SharedFilter kernelFilterFrom(const std::filesystem::path& path);

// Nodes that views need, and that are no steps of the user's.

/// A field as the colours of its directions.
SharedNode directionOf(const SharedNode& field);
/// The magnitudes and phases of the complex numbers in two channels.
SharedNode polarOf(const SharedNode& numbers);
/// An image of integers as `FoldedIds` makes them.
SharedNode foldedIdsOf(const SharedNode& ids);
/// An image's error against a reference of the same shape, texel by texel and channel by channel.
SharedNode errorOf(const SharedNode& image, const SharedNode& reference, DifferenceKind kind);
/// Some channels of an image, in that order, as floats of another quantity.
SharedNode channelsOf(const SharedNode& image, const std::vector<int>& channels);
/// The largest of an image's channels at each texel.
SharedNode largestChannelOf(const SharedNode& image);
/// The logarithms of some channels to the base 2. That of a value which is not positive is −∞.
SharedNode octavesOf(const SharedNode& image, const std::vector<int>& channels);
/// An image's values as float32, in arrays of their own.
SharedNode asFloat32(const SharedNode& image);
/// The mean of each block of an image, whatever its values stand for.
SharedNode blockMeansOf(const SharedNode& image, const Index3& block);
/// A float for each label of an image that is in a list, and NaN elsewhere. `identity` must tell the list
/// from any other.
SharedNode lookedUp(std::string_view title, const SharedNode& labels, std::vector<LookUp::Entry> entries,
                    const std::string& identity);
/// An image with its axes in the order and direction of a grid's. Unless they differ only in that, it is the
/// image itself.
SharedNode reorderedLike(const SharedNode& image, const Dataset& grid);

}  // namespace texelscope
