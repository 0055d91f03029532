#pragma once

#include <functional>

#include "core/data/Dataset.h"
#include "core/io/store/File.h"

namespace texelscope {

/// A number for each axis of an array, slowest first.
using Shape = std::vector<std::int64_t>;

/// Throws BadData on overflow.
std::int64_t productOf(const Shape& shape);

/// An array of any rank that is stored in a regular grid of pieces, each of which can be read by itself.
struct ChunkedArray {
    /// Is given a place in the grid, and room for a whole chunk. It need not fill what lies beyond the array.
    /// Many threads call it at once.
    using ReadChunk = std::function<void(const Shape& place, WritableBytes out)>;

    /// An array in C order, in place in a file. With a `recordStride`, that is the step along its first axis.
    static ChunkedArray inPlace(const SharedFile& file, std::int64_t offset, const Shape& shape,
                                ScalarType type, bool bigEndian, std::int64_t recordStride = 0);
    /// Chunks of whole rows, of about a mebibyte, for an array that has none of its own.
    static Shape runsOf(const Shape& shape, ScalarType type);

    /// Its layout and source, with one of the letters of `--axes` for each axis. Chunks are decoded in
    /// parallel.
    Dataset dataset(std::string_view letters) const;
    /// All of a one-dimensional array.
    std::vector<double> values() const;

    Shape shape;
    Shape chunk;
    ScalarType type = ScalarType::UInt8;
    bool bigEndian = false;
    /// Called for each region that is read, so that what it opens stays open no longer than that.
    std::function<ReadChunk()> open;
    /// The axes of a chunk in memory, slowest first. Empty for C order.
    std::vector<std::size_t> order;
    /// For files that are opened by name, which may have been rewritten. Called before and after each region
    /// is read, and throws StaleFile.
    std::function<void()> requireUnchanged;
};

/// The letters for an array's axes: the user's if they fit, or else the file's, or else a guess.
struct AxisChoice {
    AxisChoice(const Shape& shape, std::string_view named, std::string_view asked);

    /// The array as a dataset that remembers this choice.
    Dataset of(const ChunkedArray& array) const;

    std::string letters;
    bool fromFile;
};

/// For a file that gives no distance between slices. A volume whose other steps are known gets a warning.
void markSliceStepAssumed(Dataset& dataset);

/// The first level with the others as its smaller ones. They must differ from it in size alone.
Dataset pyramidOf(const std::vector<Dataset>& levels);

}  // namespace texelscope
