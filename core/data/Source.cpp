#include "core/data/Source.h"

#include <tbb/parallel_for.h>

#include <cstring>

namespace texelscope {

void copyRegion(const ImageShape& shape, Bytes image, const Region& region, WritableBytes out) {
    const Index3 size = region.size();
    const std::int64_t rowBytes = size.x * shape.texelBytes();
    tbb::parallel_for(std::int64_t{0}, size.y * size.z, [&](std::int64_t row) {
        const Index3 first = region.begin + Index3{0, row % size.y, row / size.y};
        std::memcpy(&out[row * rowBytes], &image[shape.region().offsetOf(first) * shape.texelBytes()],
                    rowBytes);
    });
}

}  // namespace texelscope
