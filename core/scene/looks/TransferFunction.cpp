#include "core/scene/looks/TransferFunction.h"

#include "core/base/Text.h"
#include "core/scene/looks/Magnitude.h"

#include <numeric>

namespace texelscope {
namespace {

/// Whether values seem to be in Hounsfield units: air at about -1000, and tissue or bone at the other end.
bool looksLikeCt(const ImageRequest& image, std::span<const double> sorted) {
    const Dataset& file = *image.node->source();
    const double low = sorted[sorted.size() / 100];
    const double high = sorted[sorted.size() * 199 / 200];
    return !image.node->isDerived() && file.layout.image.channels == 1 &&
           (file.geometry.oriented || !isFloat(file.layout.image.type)) && low > -3100 && low < -800 &&
           low < -high / 2 && high > 0;
}

/// Otsu's method: how many of the values are in the lower of the two classes that differ most.
std::size_t lowerClassOf(std::span<const double> sorted) {
    const double total = std::reduce(sorted.begin(), sorted.end());
    std::size_t best = 0;
    double bestScore = 0;
    double sum = 0;
    for (std::size_t count = 1; count < sorted.size(); ++count) {
        sum += sorted[count - 1];
        const auto below = static_cast<double>(count);
        const auto above = static_cast<double>(sorted.size() - count);
        const double score = below * above * std::pow((sum / below) - ((total - sum) / above), 2);
        if (score > bestScore) std::tie(best, bestScore) = std::pair(count, score);
    }
    return best;
}

/// Smoke stops light in proportion to its density. `opacity` is that at the top of the range.
TransferFunction smokeOf(double opacity) {
    return {.points = {{0.005, 0}, {1, opacity}}, .surface = 0.25, .matter = TransferFunction::Matter::Smoke};
}

/// A transfer function for a density that is zero in much of the volume, if its name says that it is smoke,
/// or most of the rest is faint.
std::optional<TransferFunction> smokeIn(const ImageRequest& image, std::span<const double> sorted,
                                        const ValueRange& range) {
    const Dataset& file = *image.node->source();
    if (image.node->isDerived() || image.shape().channels > 1 || file.kind != ValueKind::Quantity ||
        !file.channelDisplays.empty() || range.high <= 0 || sorted.front() < -range.high / 100)
        return std::nullopt;
    const std::span<const double> filled(std::ranges::upper_bound(sorted, range.high / 100), sorted.end());
    const double share = static_cast<double>(filled.size()) / static_cast<double>(sorted.size());
    if (filled.empty() || share > 0.8) return std::nullopt;
    const std::string name = lowercased(file.name);
    const bool isNamed =
        std::ranges::any_of(std::array{"smoke", "density", "fog", "cloud", "soot"},
                            [&](const char* word) { return name.find(word) != std::string::npos; });
    const bool isFaint = filled[filled.size() * 2 / 5] < range.high / 3;
    if (!isNamed && (!isFaint || !isFloat(file.layout.image.type) || file.geometry.oriented))
        return std::nullopt;
    // A cube's side is 115 of the units that opacities are given for. A typical line through the smoke gets
    // an optical depth of 3.
    const double mean = std::reduce(filled.begin(), filled.end()) / static_cast<double>(filled.size());
    const double extinction = 3 / (115 * std::cbrt(share) * mean / range.high);
    return smokeOf(std::min(1 - std::exp(-extinction), 0.6));
}

/// The transfer function of a signed distance, which is solid below zero.
TransferFunction zeroSurfaceIn(const ValueRange& range) {
    const double reach = std::max(std::abs(range.low), std::abs(range.high));
    return {.points = {{-reach / 100, 0.99}, {0, 0}},
            .surface = 0,
            .followsRange = false,
            .projections = {{{-reach, reach}, {-reach, reach}, {-reach, reach}}},
            .matter = TransferFunction::Matter::SignedDistance};
}

}  // namespace

ValueRange TransferFunction::projected(RenderMode mode, const ValueRange& range) const {
    const ValueRange& places = projections.at(static_cast<std::size_t>(mode) - 1);
    return {valueOf(places.low, range), valueOf(places.high, range)};
}

std::vector<double*> TransferFunction::placesFor(RenderMode mode) {
    if (mode == RenderMode::Slice) return {};
    if (mode == RenderMode::Surface) return {&surface};
    if (mode != RenderMode::Composite) {
        ValueRange& places = projections.at(static_cast<std::size_t>(mode) - 1);
        return {&places.low, &places.high};
    }
    std::vector<double*> places(points.size());
    std::ranges::transform(points, places.begin(), [](Point& point) { return &point.place; });
    return places;
}

std::tuple<const TransferFunction::Point&, const TransferFunction::Point&, double>
TransferFunction::around(double place) const {
    const auto after = std::ranges::upper_bound(points, place, {}, &Point::place);
    if (after == points.begin()) return {*after, *after, 0};
    const Point& before = *(after - 1);
    if (after == points.end()) return {before, before, 0};
    return {before, *after, (place - before.place) / (after->place - before.place)};
}

const std::vector<TransferPreset>& transferPresets() {
    const auto forCt = [](std::vector<TransferFunction::Point> points, double surface) {
        return TransferFunction{
            std::move(points), surface, false, {{{-300, 1500}, {-1050, -300}, {-1000, 200}}}};
    };
    static const std::vector<TransferPreset> presets{
        {"ramp", "Ramp", {}},
        {"haze", "Haze", {{{0.05, 0}, {0.7, 0.02}, {1, 0.15}}}},
        {"smoke", "Smoke", smokeOf(0.15)},
        {"shells",
         "Shells",
         {{{0.2, 0, 0x5f9fe8},
           {0.25, 0.12, 0x5f9fe8},
           {0.3, 0, 0x5f9fe8},
           {0.65, 0, 0xf29e4c},
           {0.8, 0.8, 0xf29e4c},
           {1, 0.8, 0xffe0b0}},
          0.25}},
        {"signed", "Both signs", {{{0, 0.5}, {0.33, 0}, {0.67, 0}, {1, 0.5}}, 0.75}},
        {"ct", "CT, bone in tissue",
         forCt({{-700, 0, 0xf0b498},
                {-450, 0.16, 0xf0b498},
                {-250, 0, 0xf0b498},
                {120, 0, 0xc8503c},
                {220, 0.7, 0xf0cca4},
                {500, 0.95, 0xfffaf0}},
               250)},
        {"ct-bone", "CT, bone",
         forCt({{130, 0, 0xd08058}, {260, 0.8, 0xf4dcb8}, {700, 0.95, 0xfffaf0}}, 250)},
        {"ct-muscle", "CT, muscle",
         forCt({{-40, 0, 0xa83428}, {40, 0.6, 0xd85844}, {220, 0.8, 0xf0cca4}, {700, 0.95, 0xfffaf0}}, 20)},
        {"ct-skin", "CT, skin",
         forCt({{-550, 0, 0xe8ac8c}, {-300, 0.95, 0xf8ccb0}, {700, 0.95, 0xfffaf0}}, -400)},
        {"ct-lung", "CT, lung",
         forCt({{-760, 0, 0x6fa8e8}, {-600, 0.04, 0x8fc0f0}, {-420, 0.3, 0xf8c0b0}, {-250, 0, 0xf8c0b0}},
               -500)},
    };
    return presets;
}

const TransferFunction& transferNamed(std::string_view name) {
    std::vector<std::string_view> names;
    for (const TransferPreset& preset : transferPresets()) names.push_back(preset.name);
    return transferPresets()[parseChoice(name, names, "it")].transfer;
}

TransferFunction firstTransfer(DeviceContext& context, const ImageRequest& image,
                               std::span<const int> channels, const FittingRange& fitting, const Task& task) {
    if (holdsSignedDistance(context, image, task)) return zeroSurfaceIn(fitting.range);
    if (image.shape().size.z == 1) return {};
    if (fitting.diverges) return transferNamed("signed");
    std::vector<double> values = typicalValues(context, image, channels, task);
    if (values.empty()) return {};
    if (looksLikeCt(image, values)) return transferNamed("ct");
    std::optional<TransferFunction> smoke = smokeIn(image, values, fitting.range);
    const double brightest =
        std::clamp(TransferFunction().placeOf(values[values.size() * 1999 / 2000], fitting.range), 1.0, 4.0);
    for (double& value : values)
        value = std::clamp(TransferFunction().placeOf(value, fitting.range), 0.0, 1.0);
    const double mean = std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
    const std::array<ValueRange, 3> projections{
        {{0, brightest}, {0, 1}, {0, std::clamp(4 * mean, 0.05, 1.0)}}};
    if (smoke) {
        smoke->projections = projections;
        return *smoke;
    }
    // If much more than a third of the volume is opaque, it looks like a solid block.
    const std::size_t first = std::max(lowerClassOf(values), values.size() * 3 / 5);
    const double edge =
        std::clamp(std::midpoint(values[std::max<std::size_t>(first, 1) - 1], values[first]), 0.1, 0.8);
    // The fastest parts of a flow, thin enough for its paths to be seen.
    if (isMagnitude(*image.node))
        return {.points = {{std::max(edge, 0.45), 0}, {1, 0.1}}, .surface = std::max(edge, 0.5)};
    // Mostly empty space surrounds a body, which a sharp edge shows best. A field has no such edge.
    const bool isBody = values[values.size() * 2 / 5] < edge / 3;
    return {.points = {{edge * 0.9, 0},
                       {edge + ((1 - edge) / (isBody ? 8 : 2)), isBody ? 0.85 : 0.25},
                       {1, 0.95}},
            .surface = edge,
            .projections = projections};
}

}  // namespace texelscope
