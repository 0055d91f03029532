#include "core/io/demos/DemoWind.h"

#include "core/data/VisitScalar.h"

#include <tbb/parallel_for.h>

#include <numbers>

namespace texelscope {
namespace {

constexpr Layout windLayout{{{96, 96, 80}, 3, ScalarType::Float32}, 48};

/// The vortex at one height and time. Lengths are fractions of the box's width.
struct Funnel {
    Funnel(double height, double phase)
        : x(0.5 + (0.13 * (0.3 + height) * std::sin((4 * height) - phase))),
          y(0.5 + (0.1 * (0.3 + height) * std::cos((3 * height) - phase))),
          leanX(0.13 *
                (std::sin((4 * height) - phase) + (4 * (0.3 + height) * std::cos((4 * height) - phase)))),
          leanY(0.1 *
                (std::cos((3 * height) - phase) - (3 * (0.3 + height) * std::sin((3 * height) - phase)))),
          radius((0.035 + (0.17 * height * height)) * (1 + (0.15 * std::sin((2 * phase) + (5 * height))))),
          inflow((0.55 * std::exp(-height / 0.12)) + 0.1 - (0.55 * std::pow(height, 4))),
          lift(std::tanh(height / 0.08)) {}

    /// The wind at a point. Air is drawn in along the ground, rises around the core, and spreads at the top.
    Real3 windAt(double atX, double atY) const {
        const double across = (atX - x) / radius;
        const double along = (atY - y) / radius;
        const double squared = (across * across) + (along * along);
        const double swirl = 2 / (1 + squared);
        const double up = 0.55 * lift / (1 + (squared * squared / 12));
        return Real3{(-(along + (inflow * across)) * swirl) + (leanX * up),
                     ((across - (inflow * along)) * swirl) + (leanY * up), up} *
               55;
    }

    double x;
    double y;
    double leanX;
    double leanY;
    double radius;
    double inflow;
    double lift;
};

class WindSource final : public Source {
public:
    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override {
        const auto width = static_cast<double>(windLayout.image.size.x);
        const auto fractionOf = [&](std::int64_t index) {
            return (static_cast<double>(index) + 0.5) / width;
        };
        tbb::parallel_for(region.begin.z, region.end.z, [&](std::int64_t z) {
            const Funnel funnel(fractionOf(z), 2 * std::numbers::pi * static_cast<double>(subresource.frame) /
                                                   static_cast<double>(windLayout.frames));
            for (std::int64_t y = region.begin.y; y < region.end.y; ++y)
                for (std::int64_t x = region.begin.x; x < region.end.x; ++x)
                    storeScalar(out.data(), region.offsetOf({x, y, z}),
                                funnel.windAt(fractionOf(x), fractionOf(y)).as<float>());
        });
    }
};

}  // namespace

Dataset makeDemoWind() {
    Dataset wind{.layout = windLayout,
                 .geometry = {.spacing = {10, 10, 10},
                              .origin = {5, 5, 5},
                              .unit = "m",
                              .spacingAssumed = false,
                              .yUp = true,
                              .zUp = true},
                 .valueUnit = "m/s",
                 .channelNames = {"u", "v", "w"},
                 .timeUnit = "s",
                 .source = std::make_shared<WindSource>()};
    for (std::int64_t frame = 0; frame < windLayout.frames; ++frame)
        wind.frameTimes.push_back(static_cast<double>(frame));
    return wind;
}

}  // namespace texelscope
