#include "core/io/demos/DemoCube.h"

#include "core/data/VisitScalar.h"
#include "core/data/geometry/Cube.h"
#include "core/io/textures/Texture.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

namespace texelscope {
namespace {

constexpr std::int64_t cubeSide = 256;
constexpr std::int64_t cubeLevels = 9;

Real3 mixed(const Real3& from, const Real3& to, double fraction) {
    return from + ((to - from) * std::clamp(fraction, 0.0, 1.0));
}

/// The light from a direction, with y up.
Real3 skyLight(const Real3& towards) {
    const Real3 d = towards * (1 / std::hypot(towards.x, towards.y, towards.z));
    const Real3 haze{0.78, 0.62, 0.48};
    if (d.y < 0) {
        const double square = std::floor(1.5 * d.x / d.y) + std::floor(1.5 * d.z / d.y);
        return mixed(std::fmod(square, 2) == 0 ? Real3{0.05, 0.06, 0.07} : Real3{0.16, 0.17, 0.18},
                     haze * 0.7, std::exp(9 * d.y));
    }
    const double fromSun = std::hypot(d.x - 0.45, d.y - 0.35, d.z - 0.82);
    const Real3 sky = mixed(haze, {0.04, 0.15, 0.5}, 1 - std::exp(-5 * d.y));
    return sky + (Real3{1, 0.82, 0.55} * (fromSun < 0.045 ? 60 : 1.4 * std::exp(-9 * fromSun)));
}

bool isOnLabel(const CubePoint& point) {
    // Each glyph is a few strokes, from x and y to x and y, in a square from -1 to 1.
    using Stroke = std::array<double, 4>;
    static const std::array<std::vector<Stroke>, 5> glyphs{
        {{{-0.6, 0, 0.6, 0}, {0, -0.6, 0, 0.6}},
         {{-0.6, 0, 0.6, 0}},
         {{-0.7, -1, 0.7, 1}, {-0.7, 1, 0.7, -1}},
         {{-0.7, -1, 0, 0}, {0.7, -1, 0, 0}, {0, 0, 0, 1}},
         {{-0.7, -1, 0.7, -1}, {0.7, -1, -0.7, 1}, {-0.7, 1, 0.7, 1}}}};
    const bool isSign = point.s < 0.5;
    const Real3 at{((point.s - 0.5) * 12) + (isSign ? 1 : -1), (point.t - 0.5) * 12, 0};
    return at.dot(at) < 3 &&
           std::ranges::any_of(
               glyphs.at(isSign ? point.face % 2 : 2 + (point.face / 2)),
               [&](const Stroke& stroke) {
                   const Real3 from{stroke[0], stroke[1], 0};
                   const Real3 to{stroke[2], stroke[3], 0};
                   const Real3 gap =
                       at - mixed(from, to, (at - from).dot(to - from) / (to - from).dot(to - from));
                   return gap.dot(gap) < 0.03;
               });
}

/// The colour of one texel. Each level averages the scene over its own texels, so a NaN stays in the level
/// where it is planted.
Real3 cubeTexel(int face, std::int64_t side, std::int64_t x, std::int64_t y) {
    constexpr std::array<Real3, 3> labelColours{{{1, 0.12, 0.08}, {0.15, 0.9, 0.15}, {0.2, 0.45, 1}}};
    const std::int64_t samples = std::max<std::int64_t>(cubeSide / side, 2);
    const auto place = [&](std::int64_t texel, std::int64_t sample) {
        return (static_cast<double>((texel * samples) + sample) + 0.5) / static_cast<double>(side * samples);
    };
    Real3 sum;
    for (std::int64_t sample = 0; sample < samples * samples; ++sample) {
        const CubePoint point{face, place(x, sample % samples), place(y, sample / samples)};
        sum = sum + (isOnLabel(point) ? labelColours.at(face / 2) : skyLight(directionOf(point)));
    }
    return sum * (1.0 / static_cast<double>(samples * samples));
}

void paintCubeLevel(std::int64_t level, WritableBytes out) {
    const std::int64_t side = cubeSide >> level;
    const auto store = [&](std::int64_t face, std::int64_t x, std::int64_t y, const Real3& colour) {
        for (int channel = 0; channel < 3; ++channel)
            storeScalar<Half>(out.data(), (((((face * side) + y) * side) + x) * 3) + channel,
                              static_cast<float>(colour[channel]));
    };
    tbb::parallel_for(std::int64_t{0}, 6 * side, [&](std::int64_t row) {
        for (std::int64_t x = 0; x < side; ++x)
            store(row / side, x, row % side, cubeTexel(static_cast<int>(row / side), side, x, row % side));
    });
    const Real3 hole{NAN, NAN, NAN};
    if (level == 0) store(0, 200, 60, hole);
    if (level == 0) store(4, 41, 190, hole);
    if (level == 3) store(2, 9, 22, hole);
}

}  // namespace

Dataset makeDemoCube() {
    const TextureBuilder texture(texelFormatNamed("R16G16B16_SFLOAT"),
                                 {{cubeSide, cubeSide, 1}, 1, 6, cubeLevels});
    std::vector<LevelPlace> levels(cubeLevels);
    for (std::int64_t level = 0; level < cubeLevels; ++level)
        levels[level] = {
            bytesDecodedOnce(6 * texture.imageBytes(level),
                             [level](WritableBytes out, const Task&) { paintCubeLevel(level, out); }),
            texture.rowBytes(level), texture.imageBytes(level)};
    Dataset dataset = texture.dataset(std::move(levels));
    dataset.metadata = {{"description", "A synthetic sky with three planted NaNs", true}};
    return dataset;
}

}  // namespace texelscope
