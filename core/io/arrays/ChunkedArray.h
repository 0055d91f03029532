#pragma once

#include <functional>

#include "core/data/Dataset.h"
#include "core/io/store/File.h"

namespace texelscope {

/// A number for each axis of an array, slowest first.
using Shape = std::vector<std::int64_t>;

/// The number of elements in a shape. Throws BadData on overflow.
std::int64_t productOf(const Shape& shape);

/// An array of any rank that is stored in a regular grid of chunks, each of which can be read by itself.
struct ChunkedArray {
    /// Reads the chunk at a place in the grid into `out`, which has the size of a whole chunk. What lies
    /// beyond the array need not be filled. Many threads call the function at once.
    using ReadChunk = std::function<void(const Shape& place, WritableBytes out)>;
    /// Takes the function that reads a chunk which has arrived.
    using TakeChunk = std::function<void(const Shape& place, const ReadChunk& read)>;

    /// An array in C order that is read in place from a file. A `recordStride`, if given, is the step along
    /// its first axis.
    static ChunkedArray inPlace(const SharedFile& file, std::int64_t offset, const Shape& shape,
                                ScalarType type, bool bigEndian, std::int64_t recordStride = 0);
    /// Chooses a chunk shape of whole rows, about a mebibyte in size, for an array that has no chunks of its
    /// own.
    static Shape runsOf(const Shape& shape, ScalarType type);

    /// A dataset with the array's layout and source, given one of the letters of `--axes` for each axis.
    /// Chunks are decoded in parallel.
    Dataset dataset(std::string_view letters) const;
    /// Reads every value of a one-dimensional array.
    std::vector<double> values() const;

    Shape shape;
    Shape chunk;
    ScalarType type = ScalarType::UInt8;
    bool bigEndian = false;
    /// Makes a chunk reader. Called for each region that is read, so that files stay open only during that
    /// read.
    std::function<ReadChunk()> open;
    /// The order of a chunk's axes in memory, slowest first. An empty list means C order.
    std::vector<std::size_t> order;
    /// Throws StaleFile if a file that is opened by name has been rewritten. Called before and after each
    /// region is read.
    std::function<void()> requireUnchanged;
    /// Replaces `open` for chunks that come over the network. Fetches those at the given places, up to
    /// `atOnce` at a time, and calls `take` for each from any thread.
    std::function<void(std::span<const Shape> places, std::size_t atOnce, const TakeChunk& take)> download;
};

/// The letters for an array's axes: the user's if they fit, or else the file's, or else a guess.
struct AxisChoice {
    AxisChoice(const Shape& shape, std::string_view named, std::string_view asked);

    /// The array as a dataset that remembers this choice.
    Dataset of(const ChunkedArray& array) const;

    std::string letters;
    bool fromFile;
};

/// Marks that a file gives no distance between slices. A volume whose other steps are known gets a warning.
void markSliceStepAssumed(Dataset& dataset);

/// Makes one dataset of `levels`, the first being level 0. The levels must differ in size alone.
Dataset pyramidOf(const std::vector<Dataset>& levels);

}  // namespace texelscope
