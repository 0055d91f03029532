#include "core/io/pictures/Upright.h"

#include <tbb/parallel_for.h>

#include <cstring>

namespace texelscope {
namespace {

class UprightSource final : public Source {
public:
    explicit UprightSource(Dataset turned) : m_turned(std::move(turned)) {}

    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override {
        const ImageShape shape = m_turned.layout.imageAt(subresource.level);
        const std::int64_t texelBytes = shape.texelBytes();
        const Index3 size = region.size();
        Region stored;
        // The stored texel at the region's first corner, and the steps from there along its axes.
        std::int64_t corner = 0;
        Index3 steps;
        std::int64_t stride = 1;
        for (int axis = 0; axis < 3; ++axis) {
            const int shown = dominantAxis(m_turned.geometry.direction[axis]);
            const bool reversed = m_turned.geometry.direction[axis][shown] < 0;
            stored.begin[axis] = reversed ? shape.size[axis] - region.end[shown] : region.begin[shown];
            stored.end[axis] = stored.begin[axis] + size[shown];
            steps[shown] = reversed ? -stride : stride;
            corner += reversed ? (size[shown] - 1) * stride : 0;
            stride *= size[shown];
        }
        const HostBuffer texels(region.texels() * texelBytes);
        m_turned.source->read(subresource, stored, texels.bytes());
        tbb::parallel_for(std::int64_t{0}, size.y * size.z, [&](std::int64_t row) {
            const std::int64_t first = corner + steps.dot({0, row % size.y, row / size.y});
            for (std::int64_t x = 0; x < size.x; ++x)
                std::memcpy(&out[((row * size.x) + x) * texelBytes],
                            &texels.bytes()[(first + (x * steps.x)) * texelBytes], texelBytes);
        });
    }
    void prepare(const Task& task) const override { m_turned.source->prepare(task); }

private:
    Dataset m_turned;
};

}  // namespace

bool isTurnedPicture(const Dataset& dataset) {
    const Geometry& geometry = dataset.geometry;
    const auto isAlongAnAxis = [](const Real3& vector) {
        return std::abs(vector[dominantAxis(vector)]) == 1;
    };
    const auto& [x, y, z] = geometry.direction;
    return (dataset.isColour || geometry.spacingAssumed) && !geometry.oriented && !geometry.yUp &&
           !dataset.coordinates[0] && !dataset.coordinates[1] && geometry.direction != Geometry().direction &&
           isAlongAnAxis(x) && isAlongAnAxis(y) && std::abs(z.z) == 1 && !geometry.isSheared();
}

Dataset upright(const Dataset& dataset) {
    if (!isTurnedPicture(dataset)) return dataset;
    Dataset result = dataset;
    if (dominantAxis(dataset.geometry.direction.x) == 1) {
        std::swap(result.layout.image.size.x, result.layout.image.size.y);
        std::swap(result.geometry.spacing.x, result.geometry.spacing.y);
    }
    result.geometry.direction = Geometry().direction;
    result.encoding.blocks = NativeBlocks::None;
    result.source = std::make_shared<UprightSource>(dataset);
    return result;
}

}  // namespace texelscope
