#include "core/backend/StridedCopy.h"

#include <bit>
#include <cstring>
#include <tbb/parallel_for.h>

namespace texelscope {
namespace {

template <std::size_t Bytes>
void copyScalars(const ImageShape& box, const LentTexels& from, const LentTexels& to) {
    const bool copiesRows = from.areDense({{box.size.x, 1, 1}, box.channels, box.type}) &&
                            to.areDense({{box.size.x, 1, 1}, box.channels, box.type});
    for (Index3 start; start.z < box.size.z; ++start.z)
        for (start.y = 0; start.y < box.size.y; ++start.y) {
            const LentTexels source = from.from(start);
            const LentTexels target = to.from(start);
            if (copiesRows) std::memcpy(target.first, source.first, box.size.x * box.texelBytes());
            for (std::int64_t channel = 0; channel < box.channels && !copiesRows; ++channel)
                for (std::int64_t x = 0, width = box.size.x; x < width; ++x)
                    std::memcpy(target.first + (channel * target.channelStride) + (x * target.strides.x),
                                source.first + (channel * source.channelStride) + (x * source.strides.x),
                                Bytes);
        }
}

}  // namespace

void copyOnHost(const ImageShape& shape, const LentTexels& from, const LentTexels& to) {
    constexpr std::array copiers{copyScalars<1>, copyScalars<2>, copyScalars<4>, copyScalars<8>};
    const auto copy = copiers.at(std::countr_zero<unsigned int>(bytesOf(shape.type)));
    // A transposed array is copied in cubes, so that both sides stay in the cache.
    const bool isTransposed =
        std::max(std::abs(from.strides.x), std::abs(to.strides.x)) > 8 * shape.texelBytes();
    const std::vector<Region> boxes =
        splitIntoTiles(shape.region(), isTransposed ? Index3{32, 32, 32} : Index3{1 << 14, 16, 2});
    tbb::parallel_for(std::size_t{0}, boxes.size(), [&](std::size_t index) {
        const Region& box = boxes[index];
        copy({box.size(), shape.channels, shape.type}, from.from(box.begin), to.from(box.begin));
    });
}

}  // namespace texelscope
