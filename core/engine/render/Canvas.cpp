#include "core/engine/render/Canvas.h"

namespace texelscope {

Region footprintOf(const Patch& patch) {
    const Slice& slice = patch.slice;
    const Index3 size = patch.image.shape().size;
    Region footprint;
    for (int axis = 0; axis < 3; ++axis) {
        const double across = static_cast<double>(slice.right[axis]) * slice.width;
        const double down = static_cast<double>(slice.down[axis]) * slice.height;
        const double deep = static_cast<double>(slice.through[axis]) * (slice.depth - 1);
        const double corner = slice.corner.base[axis] + static_cast<double>(slice.corner.offset[axis]) - 0.5;
        const bool onCentres =
            across == 0 && down == 0 && corner == std::floor(corner) && slice.uneven.counts[axis] == 0;
        const int spread =
            slice.sampler.interpolation == Interpolation::Cubic && !onCentres ? splineTapsOnScreen / 2 : 0;
        const auto indexAfter = [&](double reach) {
            return slice.uneven.stored(axis, corner + reach + 0.5) - 0.5;
        };
        const double lowest = indexAfter(std::min(across, 0.0) + std::min(down, 0.0) + std::min(deep, 0.0));
        const double highest = indexAfter(std::max(across, 0.0) + std::max(down, 0.0) + std::max(deep, 0.0));
        const auto first = static_cast<std::int64_t>(std::floor(lowest)) - spread;
        const auto last = static_cast<std::int64_t>(std::ceil(highest)) + spread;
        const Address mode = slice.sampler.address[axis];
        const bool repeats =
            (mode == Address::Wrap || mode == Address::Mirror) && (first < 0 || last >= size[axis]);
        footprint.begin[axis] = repeats ? 0 : std::clamp<std::int64_t>(first, 0, size[axis] - 1);
        footprint.end[axis] = repeats ? size[axis] : std::clamp<std::int64_t>(last, 0, size[axis] - 1) + 1;
    }
    return footprint;
}

std::optional<ImageRequest> delayOf(const Canvas& canvas, const Provider& provider) {
    for (const Patch& patch : canvas.patches)
        if (provider.isDelayed(patch.image, footprintOf(patch))) return patch.image;
    return std::nullopt;
}

}  // namespace texelscope
