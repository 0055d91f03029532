#include "core/io/demos/DemoCells.h"
#include "core/data/VisitScalar.h"
#include "core/data/geometry/Affine.h"
#include "core/io/arrays/StoredArray.h"
#include "core/kernels/Scrambled.h"
#include <numbers>
#include <tbb/parallel_for.h>

namespace texelscope {
namespace {

// Lengths are micrometres.

constexpr Index3 stackSize{384, 320, 48};
constexpr Real3 stackSpacing{0.4, 0.4, 0.7};
constexpr std::size_t nucleusCount = 120;
constexpr std::size_t pairCount = 40;

struct Nucleus {
    Real3 centre;
    double radius = 0;
    double brightness = 0;
    /// From an offset to its place in a ball of that radius.
    Transform toBall;
};

/// A number from 0 to 1 for each seed.
double fractionFor(std::int64_t seed) {
    return scrambled(static_cast<std::uint32_t>(seed)) * 0x1p-32;
}

std::vector<Nucleus> scatteredNuclei() {
    const Real3 extent = stackSize.as<double>() * stackSpacing;
    std::int64_t seed = 0;
    const auto between = [&](double low, double high) { return std::lerp(low, high, fractionFor(++seed)); };
    std::vector<Nucleus> nuclei;
    while (nuclei.size() < nucleusCount) {
        const double stretch = between(1, 1.05);
        Nucleus own{{between(0, extent.x), between(0, extent.y), extent.z * between(0.25, 0.75)},
                    between(3.8, 5.6),
                    between(1300, 2100),
                    Transform::scaling({1 / stretch, stretch, 1}) *
                        Transform::rotation({0, 0, 1}, between(0, std::numbers::pi))};
        const Nucleus* const partner =
            nuclei.size() >= nucleusCount - pairCount ? &nuclei[nucleusCount - 1 - nuclei.size()] : nullptr;
        if (partner != nullptr) {
            const Real3 direction = normalised({between(-1, 1), between(-1, 1), between(-0.5, 0.5)});
            const auto reachOf = [&](const Nucleus& nucleus) {
                return nucleus.radius / lengthOf(nucleus.toBall.step(direction));
            };
            own.centre = partner->centre + (direction * (reachOf(own) + reachOf(*partner)));
        }
        const auto isClearOf = [&](const Nucleus& other) {
            return &other == partner ||
                   lengthOf(other.centre - own.centre) > (1.15 * (own.radius + other.radius)) + 1.5;
        };

        const double margin = (1.15 * own.radius) + 1.5;
        const auto isInside = [&](int axis) {
            return own.centre[axis] > margin && own.centre[axis] < extent[axis] - margin;
        };
        if (isInside(0) && isInside(1) && isInside(2) && std::ranges::all_of(nuclei, isClearOf))
            nuclei.push_back(own);
    }
    return nuclei;
}

/// A nucleus has a soft rim, and chromatin that clumps.
double lightOf(const Nucleus& nucleus, const Real3& place) {
    const Real3 at = nucleus.toBall.step(place - nucleus.centre);
    const double inside = 1 / (1 + std::exp((lengthOf(at) - nucleus.radius) / 0.22));
    const double clumps = std::sin((1.7 * at.x) + nucleus.brightness + std::sin(1.1 * at.y)) *
                          std::sin((1.9 * at.y) + std::sin(1.3 * at.z) + (9 * nucleus.radius));
    return inside * nucleus.brightness * (1 + (0.14 * clumps));
}

void paintPlane(std::span<const Nucleus> nuclei, std::int64_t z, WritableBytes out) {
    const Region plane{{0, 0, z}, {stackSize.x, stackSize.y, z + 1}};
    std::vector<double> light(plane.texels());
    for (const Nucleus& nucleus : nuclei) {
        const Real3 reach = Real3{1, 1, 1} * ((1.15 * nucleus.radius) + 1.5);
        const Region box = plane.intersected({((nucleus.centre - reach) / stackSpacing).as<std::int64_t>(),
                                              ((nucleus.centre + reach) / stackSpacing).as<std::int64_t>()});
        for (std::int64_t y = box.begin.y; y < box.end.y && !box.empty(); ++y)
            for (std::int64_t x = box.begin.x; x < box.end.x; ++x) {
                double& own = light[plane.offsetOf({x, y, z})];
                own = std::max(own, lightOf(nucleus, Index3{x, y, z}.as<double>() * stackSpacing));
            }
    }
    for (std::int64_t index = z * plane.texels(); const double own : light) {
        const double mean = 180 + own;
        const double noise =
            fractionFor(3 * index) + fractionFor((3 * index) + 1) + fractionFor((3 * index) + 2) - 1.5;
        storeScalar(out.data(), index++, static_cast<std::uint16_t>(mean + (6 * std::sqrt(mean) * noise)));
    }
}

}  // namespace

Dataset makeDemoCells() {
    const ImageShape shape{stackSize, 1, ScalarType::UInt16};
    const auto generate = [](WritableBytes out, const Task& task) {
        const std::vector<Nucleus> nuclei = scatteredNuclei();
        std::atomic<std::int64_t> started = 0;
        tbb::parallel_for(std::int64_t{0}, stackSize.z, [&](std::int64_t z) {
            task.report(started++, stackSize.z);
            paintPlane(nuclei, z, out);
        });
    };
    return {.layout = {shape},
            .geometry = {.spacing = stackSpacing, .unit = "µm", .spacingAssumed = false},
            .metadata = {{"description", "A synthetic stack of 120 nuclei, of which 40 pairs touch", true}},
            .source = StoredArray::of(shape).source(bytesDecodedOnce(shape.bytes(), generate))};
}

}  // namespace texelscope
