#pragma once

#include "core/data/Layout.h"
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

/// The texels of an image in a caller's own memory, on the host or on the back end's GPU. Strides count
/// bytes, and may be negative.
struct LentTexels {
    /// Whether the texels follow each other without gaps, as `Source::read` gives them.
    bool areDense(const ImageShape& shape) const {
        if (shape.channels > 1 && channelStride != bytesOf(shape.type)) return false;
        std::int64_t stride = shape.texelBytes();
        for (int axis = 0; axis < 3; stride *= shape.size[axis++])
            if (shape.size[axis] > 1 && strides[axis] != stride) return false;
        return true;
    }
    LentTexels from(const Index3& texel) const {
        return {first + texel.dot(strides), strides, channelStride};
    }

    static LentTexels dense(std::byte* first, const ImageShape& shape) {
        const std::int64_t row = shape.texelBytes() * shape.size.x;
        return {first, {shape.texelBytes(), row, row * shape.size.y}, bytesOf(shape.type)};
    }

    std::byte* first = nullptr;
    Index3 strides;
    std::int64_t channelStride = 0;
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
