#pragma once

#include "core/data/sources/Source.h"
#include "core/io/store/Payload.h"

#include <string>
#include <vector>

namespace texelscope {

/// What an axis of a file means. The values are the letters of `--axes`.
enum class AxisRole : char { X = 'x', Y = 'y', Z = 'z', Channel = 'c', Frame = 't', Layer = 'b' };

struct StoredAxis {
    AxisRole role;
    std::int64_t length;
};

/// A dense array as a file holds it.
struct StoredArray {
    /// The array's axes, fastest first. No role comes twice.
    std::vector<StoredAxis> axes;
    ScalarType type = ScalarType::UInt8;
    bool bigEndian = false;

    /// Describes an image as it is laid out in memory.
    static StoredArray of(const ImageShape& shape);

    Layout layout() const;
    std::int64_t checkedBytes() const { return layout().checkedBytes(); }

    /// A source that reads regions out of `bytes`, whatever the order of axes and bytes.
    std::shared_ptr<const Source> source(SharedBytes bytes) const;
    std::shared_ptr<const Source> source(const Payload& payload) const;
};

/// Changes the byte order of each scalar.
void reverseBytes(WritableBytes scalars, int scalarBytes);

/// The likely letters for a NumPy shape, slowest first.
std::string guessAxes(const std::vector<std::int64_t>& shape);

/// Pairs letters with a shape, both slowest first, and returns the axes fastest first.
std::vector<StoredAxis> namedAxes(std::string_view letters, const std::vector<std::int64_t>& shape);

}  // namespace texelscope
