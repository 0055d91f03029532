#include "core/engine/analysis/Curve.h"

namespace texelscope {

std::vector<Curve> curvesOf(DeviceContext& context, const ImageRequest& image, std::int64_t begin,
                            std::int64_t end, std::int64_t mostStretches, const Task& task) {
    constexpr std::int64_t mostCurves = 8;
    const ImageShape shape = image.shape();
    const Region row = Region{{begin, 0, 0}, {end, 1, 1}}.intersected(shape.region());
    if (row.empty()) return {};
    const std::int64_t length = divideRoundingUp(row.size().x, std::max<std::int64_t>(mostStretches, 1));
    Curve blank;
    for (const Region& stretch : splitAlong(row, 0, length))
        blank.stretches.push_back({static_cast<double>(stretch.begin.x + stretch.end.x) / 2});
    std::vector<Curve> curves(std::min(shape.channels, mostCurves), blank);
    task.forEach(
        splitAlong(row, 0, std::max<std::int64_t>((4 << 20) / shape.texelBytes(), 1)),
        [&](const Region& part) {
            const HostBuffer texels = context.provider().region(image, part, task.quietly());
            for (std::int64_t x = part.begin.x; x < part.end.x; ++x)
                for (const std::byte* scalar = texels.data() + ((x - part.begin.x) * shape.texelBytes());
                     Curve & curve : curves) {
                    const double value = toDouble(image.described().valueOf(loadNumber(shape.type, scalar)));
                    scalar += bytesOf(shape.type);
                    auto& [middle, values, hasNan] = curve.stretches[(x - row.begin.x) / length];
                    hasNan = hasNan || std::isnan(value);
                    if (std::isfinite(value))
                        values = {std::fmin(values.low, value), std::fmax(values.high, value)};
                }
        });
    return curves;
}

}  // namespace texelscope
