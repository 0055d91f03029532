#include "core/engine/sampling/Sampling.h"

#include "core/data/geometry/Cube.h"
#include "core/engine/analysis/FittingRange.h"
#include "core/engine/sampling/ExactTexels.h"

#include <fmt/core.h>

#include <map>

namespace texelscope {
namespace {

/// The taps of an exact spline. Texels beyond them weigh less than 1e-8.
constexpr int exactSplineTaps = 30;

using ExactTaps = Taps<double, exactSplineTaps>;

/// The weights of texels, by face, z, y and x. The border is one entry, whose indices are all `beyondBorder`.
using Weights = std::map<std::array<int, 4>, double>;

/// The weights of a sample's texels along one axis. Taps that the address mode maps to the same texel are
/// merged.
std::map<int, double> weightsAlong(double coordinate, std::int64_t length, Address mode,
                                   Interpolation interpolation) {
    const auto reach = static_cast<double>(length);
    const bool repeats = mode == Address::Wrap || mode == Address::Mirror;
    const double near = repeats ? std::fmod(coordinate, 2 * reach)
                                : std::clamp<double>(coordinate, -exactSplineTaps, reach + exactSplineTaps);
    const ExactTaps taps({.offset = {near, 0, 0}}, 0, interpolation);
    std::map<int, double> weights;
    for (int tap = 0; tap < taps.count; ++tap)
        weights[addressed(taps.first + tap, static_cast<int>(length), mode)] += taps.weights.at(tap);
    if (weights.size() == 1) weights.begin()->second = 1;
    return weights;
}

Weights weightsAtPosition(const Real3& position, const Index3& size, int dimensions, int face,
                          const Sampler& sampler) {
    std::array<std::map<int, double>, 3> along;
    along.fill({{0, 1.0}});
    for (int axis = 0; axis < dimensions; ++axis)
        along[axis] = weightsAlong(position[axis], size[axis], sampler.address[axis], sampler.interpolation);
    Weights weights;
    for (const auto& [z, wz] : along[2])
        for (const auto& [y, wy] : along[1])
            for (const auto& [x, wx] : along[0])
                weights[std::min({x, y, z}) == beyondBorder
                            ? std::array{face, beyondBorder, beyondBorder, beyondBorder}
                            : std::array{face, z, y, x}] += wx * wy * wz;
    return weights;
}

/// The weights of a cube map's texels for a direction. A tap beyond an edge is taken from the next face.
/// Beyond a corner there is no face, so the three that meet there share it.
Weights weightsInDirection(const Real3& direction, std::int64_t side, Interpolation interpolation) {
    const CubePoint point = cubePointOf(direction);
    const auto length = static_cast<double>(side);
    const double last = std::nextafter(length, 0);
    const Position<double> at{
        .offset = {std::min(point.s * length, last), std::min(point.t * length, last), 0}};
    const ExactTaps across(at, 0, interpolation);
    const ExactTaps down(at, 1, interpolation);

    Weights weights;
    const auto add = [&](int x, int y, double weight) {
        const CubePoint folded = foldedOntoCube({point.face, (x + 0.5) / length, (y + 0.5) / length});
        weights[{folded.face, 0, static_cast<int>(std::min(folded.t * length, last)),
                 static_cast<int>(std::min(folded.s * length, last))}] += weight;
    };
    const auto onFace = [&](int index) { return addressed(index, static_cast<int>(side), Address::Clamp); };
    for (int row = 0; row < down.count; ++row)
        for (int column = 0; column < across.count; ++column) {
            const int x = across.first + column;
            const int y = down.first + row;
            const double weight = across.weights.at(column) * down.weights.at(row);
            if (x == onFace(x) || y == onFace(y)) {
                add(x, y, weight);
                continue;
            }
            for (const auto& [sharedX, sharedY] :
                 {std::pair(onFace(x), y), {x, onFace(y)}, {onFace(x), onFace(y)}})
                add(sharedX, sharedY, weight / 3);
        }
    return weights;
}

std::vector<Contribution> contributionsTo(const Layout& layout, const Subresource& own,
                                          const SamplerState& state, const Lookup& lookup) {
    const Index3 ownSize = layout.imageAt(own.level).size;
    std::vector<Contribution> contributions;
    for (const auto& [level, fraction] : levelsOf(state, own.level, layout.levels)) {
        const Index3 size = layout.imageAt(level).size;
        Real3 position;
        for (int axis = 0; axis < 3; ++axis)
            position[axis] =
                std::clamp(lookup.at[axis], -1e18, 1e18) *
                (static_cast<double>(size[axis]) /
                 (state.coordinates == Coordinates::Texel ? static_cast<double>(ownSize[axis]) : 1));
        const Weights weights = lookup.isDirection
                                    ? weightsInDirection(lookup.at, size.x, state.sampler.interpolation)
                                    : weightsAtPosition(position, size, dimensionsOf(layout.image.size),
                                                        static_cast<int>(own.face), state.sampler);
        for (const auto& [place, weight] : weights) {
            const auto [face, z, y, x] = place;
            contributions.push_back({{own.frame, own.layer, face, level},
                                     x == beyondBorder ? std::nullopt : std::optional(Int3{x, y, z}),
                                     fraction * weight});
        }
    }
    return contributions;
}

double normalisedRead(const Dataset& dataset, int channel, double value) {
    const double stored = (value - dataset.rescale.intercept) / dataset.rescale.slope;
    const double unit = std::max(stored / colourRange(dataset.layout.image.type).high, -1.0);
    const std::int64_t channels = dataset.layout.image.channels;
    const bool isAlpha = channel == 3 || (channels == 2 && dataset.channelNames[channel] == "A");
    return dataset.encoding.srgb && !isAlpha ? srgbDecoded(unit) : unit;
}

/// Reads the values of contributions that are all from one image.
void readContributions(DeviceContext& context, ImageRequest request, const SamplerState& state,
                       std::span<Contribution> contributions, const Task& task) {
    request.subresource = contributions.front().subresource;
    const Dataset& dataset = request.described();
    const bool normalises = state.read == ReadMode::Normalised && canNormalise(dataset.layout.image.type);
    std::vector<Int3> texels;
    for (const Contribution& contribution : contributions)
        if (contribution.texel) texels.push_back(*contribution.texel);
    for (int channel = 0; channel < dataset.layout.image.channels; ++channel) {
        const std::vector<Number> values = valuesAt(context, request, channel, texels, task);
        for (auto next = values.begin(); Contribution & contribution : contributions) {
            if (!contribution.texel)
                contribution.values.emplace_back(state.sampler.borderOf(channel));
            else
                contribution.values.push_back(
                    normalises ? Number(normalisedRead(dataset, channel, toDouble(*next++))) : *next++);
        }
    }
}

}  // namespace

std::vector<std::pair<std::int64_t, double>> framesAt(const Dataset& dataset, double time) {
    std::vector<double> times = dataset.frameTimes;
    const bool hasTimes = !times.empty();
    for (std::int64_t frame = 0; !hasTimes && frame < dataset.layout.frames; ++frame)
        times.push_back(static_cast<double>(frame));
    if (const auto own = std::ranges::find(times, time); own != times.end())
        return {{own - times.begin(), 1}};
    for (std::int64_t frame = 0; frame + 1 < std::ssize(times); ++frame)
        if (const double fraction = (time - times[frame]) / (times[frame + 1] - times[frame]);
            fraction > 0 && fraction < 1)
            return {{frame, 1 - fraction}, {frame + 1, fraction}};
    throw BadData(fmt::format("it has no time {}. Its {} go from {} to {}{}.", time,
                              hasTimes ? "times" : "frames", times.front(), times.back(),
                              dataset.timeUnit.empty() ? "" : " " + dataset.timeUnit));
}

bool canNormalise(ScalarType type) {
    return !isFloat(type) && bytesOf(type) <= 2;
}

std::vector<std::pair<std::int64_t, double>> levelsOf(const SamplerState& state, std::int64_t ownLevel,
                                                      std::int64_t levels) {
    const double lod =
        std::clamp(static_cast<double>(ownLevel) + state.lod, 0.0, static_cast<double>(levels - 1));
    if (state.mipFilter == Interpolation::Nearest || lod == std::floor(lod)) return {{std::llround(lod), 1}};
    const auto finer = static_cast<std::int64_t>(lod);
    return {{finer, std::ceil(lod) - lod}, {finer + 1, lod - std::floor(lod)}};
}

ExactSample sampleExactly(DeviceContext& context, const ImageRequest& request, const SamplerState& state,
                          const Lookup& lookup, const Task& task) {
    ExactSample sample{.contributions =
                           contributionsTo(request.described().layout, request.subresource, state, lookup)};
    for (std::span rest(sample.contributions); !rest.empty();) {
        const auto count = std::ranges::find_if(rest,
                                                [&](const Contribution& next) {
                                                    return next.subresource != rest.front().subresource;
                                                }) -
                           rest.begin();
        readContributions(context, request, state, rest.first(count), task);
        rest = rest.subspan(count);
    }
    sample.values = sample.contributions.front().values;
    for (std::size_t channel = 0; channel < sample.values.size() && sample.contributions.size() > 1;
         ++channel) {
        double sum = 0;
        for (const Contribution& contribution : sample.contributions)
            sum += contribution.weight * toDouble(contribution.values[channel]);
        sample.values[channel] = sum;
    }
    return sample;
}

}  // namespace texelscope
