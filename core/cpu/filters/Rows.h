#pragma once

#include "core/backend/Backend.h"
#include "core/data/VisitScalar.h"

// Reading and writing runs of an image in host memory, through a coding.

namespace texelscope {

/// Scalars that are `stride` scalars apart.
struct ScalarRun {
    /// One channel of `count` texels of a row.
    static ScalarRun ofChannel(const Storage& image, int channel, const Index3& first, std::int64_t count);
    /// All the channels of `count` texels of a row.
    static ScalarRun ofTexels(const Storage& image, const Index3& first, std::int64_t count);

    std::byte* first;
    ScalarType type;
    std::int64_t stride;
    std::int64_t count;
};

/// The functions that read and write runs are instantiated for ValueCoding of float and double, and for
/// KeyCoding of 32 and 64 bits.
template <class Coding>
void readRun(const ScalarRun& run, const Coding& coding, typename Coding::Value* out);

template <class Coding>
void writeRun(const ScalarRun& run, const Coding& coding, const typename Coding::Value* values);

/// Fills a brick, which may reach beyond the image.
template <class Coding>
void readBrick(const Storage& image, int channel, const Border& border, const Coding& coding,
               const Brick<typename Coding::Value>& brick);

}  // namespace texelscope
