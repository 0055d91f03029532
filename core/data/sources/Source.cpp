#include "core/data/sources/Source.h"

#include <tbb/parallel_for.h>

#include <cstring>

namespace texelscope {

void copyOverlap(const Region& from, Bytes source, const Region& to, WritableBytes target) {
    const Region common = from.intersected(to);
    if (common.empty()) return;
    const std::int64_t texelBytes = std::ssize(target) / to.texels();
    const Index3 size = common.size();
    tbb::parallel_for(std::int64_t{0}, size.y * size.z, [&](std::int64_t row) {
        const Index3 first = common.begin + Index3{0, row % size.y, row / size.y};
        std::memcpy(&target[to.offsetOf(first) * texelBytes], &source[from.offsetOf(first) * texelBytes],
                    size.x * texelBytes);
    });
}

void copyRegion(const ImageShape& shape, Bytes image, const Region& region, WritableBytes out) {
    copyOverlap(shape.region(), image, region, out.first(region.texels() * shape.texelBytes()));
}

}  // namespace texelscope
