#include "core/engine/steps/Warping.h"

#include <numbers>

namespace texelscope {
namespace {

/// The choices of Interpolation, and then the one that suits the values.
constexpr std::array<std::string_view, 4> interpolationChoices{interpolationNames[0], interpolationNames[1],
                                                               interpolationNames[2], "auto"};
constexpr std::size_t automaticInterpolation = 3;

/// A spline's prefilter never ends, but beyond these its weights are under 1e-7 and 1e-16.
constexpr int prefilterRadius = 12;
constexpr int float64PrefilterRadius = 28;

/// Beyond a clamped or filled edge, the coefficients only settle after a while, so they get a margin.
int splineMargin(Address mode, std::int64_t length) {
    return length > 1 && (mode == Address::Clamp || mode == Address::Border) ? prefilterRadius : 0;
}

void describeCoefficients(const Step& step, Dataset& dataset) {
    describeAsFloats(step, dataset);
    Layout& layout = dataset.layout;
    std::vector<Index3> sizes;
    for (std::int64_t level = 0; level < layout.levels; ++level) {
        Index3& size = sizes.emplace_back(layout.imageAt(level).size);
        for (int axis = 0; axis < 3; ++axis)
            size[axis] += std::int64_t{2} * splineMargin(borderOf(step).mode, size[axis]);
    }
    layout.image.size = sizes.front();
    layout.pyramid = sizes;
}

Operation prefilterOperation(const Step& step, const StepSetting& setting) {
    const bool isWide = floatTypeFor(*setting.input) == ScalarType::Float64;
    const double side = (2 * (isWide ? float64PrefilterRadius : prefilterRadius)) + 1;
    Convolution convolution{windowOf({side, side, side}, setting), borderOf(step)};
    for (int axis = 0; axis < 3; ++axis) {
        const int radius = convolution.window.before[axis];
        for (int tap = -radius; tap <= radius; ++tap)
            convolution.weights[axis].push_back(
                radius == 0 ? 1 : std::numbers::sqrt3 * std::pow(std::numbers::sqrt3 - 2, std::abs(tap)));
        convolution.window.before[axis] += splineMargin(borderOf(step).mode, setting.inputSize[axis]);
    }
    return convolution;
}

template <class AnyWarp>
Operation withPlaces(AnyWarp warp, std::vector<double> places) {
    if (places.empty()) return warp;
    const auto list = std::make_shared<const std::vector<double>>(std::move(places));
    warp.map.places = list->data();
    return Listed<AnyWarp>{warp, list};
}

}  // namespace

Interpolation interpolationOf(const Step& step, const Dataset& input) {
    if (const std::size_t choice = step.choice("interpolation"); choice != automaticInterpolation)
        return static_cast<Interpolation>(choice);
    return input.kind == ValueKind::Quantity ? Interpolation::Linear : Interpolation::Nearest;
}

Parameter interpolationParameter() {
    return {.key = "interpolation",
            .label = "Interpolation",
            .help =
                "How values between texels are found; auto is nearest for masks and labels, and else linear",
            .initial = automaticInterpolation,
            .choices = interpolationChoices};
}

std::vector<Parameter> withInterpolation(std::vector<Parameter> own) {
    own.push_back(interpolationParameter());
    return withBorder(std::move(own));
}

void describeAsInterpolated(const Step& step, Dataset& dataset) {
    const bool isNearest = interpolationOf(step, dataset) == Interpolation::Nearest;
    isNearest ? describeAsStored(step, dataset) : describeAsFloats(step, dataset);
}

SharedNode preparedForWarp(const Step& step, const SharedNode& input, const Border& border) {
    if (interpolationOf(step, input->description()) != Interpolation::Cubic) return input;
    static const auto filter = std::make_shared<const Filter>(Filter{"spline", "Spline", "", withBorder({})});
    Step prefilter(filter);
    prefilter.arguments = {static_cast<std::size_t>(border.mode), border.fill};
    return SimpleStep{describeCoefficients, prefilterOperation}(prefilter, input);
}

NodeBuilder warpingStep(const SimpleStep& warp) {
    return [warp](const Step& step, const SharedNode& input, const NamedNodes&) {
        return warp.over(step, input, preparedForWarp(step, input, borderOf(step)));
    };
}

Operation warpBy(IndexMap map, const Step& step, const StepSetting& setting, const Border& border,
                 std::vector<double> places) {
    const Interpolation interpolation = interpolationOf(step, *setting.input);
    for (int axis = 0; axis < 3; ++axis) {
        if (interpolation == Interpolation::Cubic)
            map.offset[axis] += splineMargin(border.mode, setting.inputSize[axis]);
        if (setting.inputSize[axis] > 1) continue;
        map.rows[axis] = {};
        map.offset[axis] = 0;
    }
    if (interpolation == Interpolation::Nearest)
        return withPlaces(NearestWarp{map, border}, std::move(places));
    if (interpolation == Interpolation::Linear) return withPlaces(Warp{map, border}, std::move(places));
    return withPlaces(SplineWarp{map, border, setting.inputSize}, std::move(places));
}

}  // namespace texelscope
