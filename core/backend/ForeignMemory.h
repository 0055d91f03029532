#pragma once

#include "core/data/geometry/Region.h"

#include <array>
#include <cstddef>

namespace texelscope {

class Storage;

/// The handle by which another process has exported GPU memory.
struct ForeignHandle {
    std::array<std::byte, 64> memory{};
    /// The GPU's UUID.
    std::array<std::byte, 16> gpu{};
};

/// Where the texels of a region are in an allocation, in bytes.
struct Strided {
    std::int64_t offset = 0;
    Index3 strides;
    std::int64_t channelStride = 0;
    /// Whether the elements are bfloat16, the upper halves of the image's floats.
    bool isBfloat16 = false;
};

/// Another process's allocation, which is closed when this object is destroyed.
class ForeignMemory {
public:
    ForeignMemory() = default;
    ForeignMemory(const ForeignMemory&) = delete;
    ForeignMemory& operator=(const ForeignMemory&) = delete;
    virtual ~ForeignMemory() = default;

    virtual std::int64_t size() const = 0;
    /// Copies texels into a region of an image, and waits for the copy. The texels must be aligned, and lie
    /// inside the allocation.
    virtual void copy(const Strided& texels, Storage& image, const Region& region) = 0;
};

}  // namespace texelscope
