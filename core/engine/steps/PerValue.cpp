#include "core/engine/steps/Common.h"

#include <fmt/core.h>

namespace texelscope {
namespace {

/// Its parameters, if any, are the function's two numbers.
Filter valueFilter(Filter filter, Pointwise::Kind kind) {
    if (!filter.operation)
        filter.operation = [kind](const Step& step, const StepSetting&) {
            return step.arguments.empty() ? Pointwise{kind}
                                          : Pointwise{kind, std::get<double>(step.arguments[0]),
                                                      std::get<double>(step.arguments[1])};
        };
    filter.derives = kind != Pointwise::Kind::Clamp;
    if (!filter.describe) filter.describe = describeAsDerived;
    return filter;
}

Filter boundedFilter(Filter filter, Pointwise::Kind kind) {
    constexpr double endless = std::numeric_limits<double>::infinity();
    filter.parameters = {
        {"low", "Low", "The lower end", -endless, {-endless, endless}, {}, Parameter::Scale::Value},
        {"high", "High", "The upper end", endless, {-endless, endless}, {}, Parameter::Scale::Value}};
    filter.check = [](const Step& step) {
        if (step.number("low") > step.number("high"))
            throw Error(fmt::format("low is {}, and should be at most high, which is {}.", step.number("low"),
                                    step.number("high")));
    };
    return valueFilter(std::move(filter), kind);
}

void describeAsMask(const Step& step, Dataset& dataset) {
    describeAsDerived(step, dataset);
    dataset.layout.image.type = ScalarType::UInt8;
    dataset.kind = ValueKind::Mask;
}

bool holdsPlainIntegers(const Dataset& dataset) {
    return !isFloat(dataset.layout.image.type) && dataset.rescale.isIdentity();
}

/// For integers, the bounds move inwards to whole numbers.
ValueRange boundsOf(const Step& step, const Dataset& input) {
    const ValueRange given{step.number("low"), step.number("high")};
    return holdsPlainIntegers(input) ? ValueRange{std::ceil(given.low), std::floor(given.high)} : given;
}

void describeClamped(const Step& step, Dataset& dataset) {
    if (holdsPlainIntegers(dataset)) {
        const ScalarTraits& type = traitsOf(dataset.layout.image.type);
        const double count = std::ldexp(1, 8 * type.bytes);
        const double lowest = type.kind == ScalarKind::Signed ? -count / 2 : 0;
        if (const auto [low, high] = boundsOf(step, dataset);
            low > high || high < lowest || low >= lowest + count)
            throw Error(fmt::format(
                "clamp keeps the type, and no {} lies from {} to {}. Put the step scale before it to "
                "get floats.",
                type.name, step.number("low"), step.number("high")));
    }
    dataset.rescale.isIdentity() ? describeAsStored(step, dataset) : describeAsFloats(step, dataset);
}

Operation clampOperation(const Step& step, const StepSetting& setting) {
    const auto [low, high] = boundsOf(step, *setting.input);
    const ScalarType type = setting.input->layout.image.type;
    if (!holdsPlainIntegers(*setting.input) || bytesOf(type) < 8)
        return Pointwise{Pointwise::Kind::Clamp, low, high};
    const KeyCoding<std::uint64_t> keys(type, {}, false);
    return IntegerClamp{keys.fill(low), keys.fill(high)};
}

void describeMagnitude(const Step& step, Dataset& dataset) {
    const Dataset input = dataset;
    describeAsDerived(step, dataset);
    if (!input.rescale.isIdentity()) return;
    dataset.layout.image.type = input.layout.image.type;
    dataset.kind = input.kind;
}

Operation magnitudeOperation(const Step& /*step*/, const StepSetting& setting) {
    const ScalarType type = setting.input->layout.image.type;
    if (!holdsPlainIntegers(*setting.input) || bytesOf(type) < 8)
        return Pointwise{Pointwise::Kind::Magnitude};
    return IntegerClamp{.dropsSign = type == ScalarType::Int64};
}

void describeAsChannelIndex(const Step& step, Dataset& dataset) {
    describeAsMask(step, dataset);
    if (std::exchange(dataset.layout.image.channels, 1) > 256) dataset.layout.image.type = ScalarType::UInt16;
    dataset.kind = ValueKind::Labels;
    dataset.channelNames = {"label"};
    dataset.isColour = false;
    dataset.channelDisplays.clear();
}

}  // namespace

std::vector<Filter> valueFilters() {
    using enum Pointwise::Kind;
    return {
        boundedFilter({"threshold",
                       "Threshold",
                       "A mask that is 1 from low to high, ends included",
                       {},
                       describeAsMask},
                      Threshold),
        valueFilter({"scale",
                     "Scale",
                     "Multiplies each value, and then adds to it",
                     {{"gain", "Gain", "The factor", 1.0, {-1e300, 1e300}, ValueRange{0, 4}},
                      {"offset", "Offset", "What is added", 0.0, {-1e300, 1e300}}}},
                    Scale),
        boundedFilter(
            {"clamp", "Clamp", "Keeps values from low to high", {}, describeClamped, clampOperation}, Clamp),
        valueFilter({"abs",
                     "Absolute Value",
                     "Drops the sign of each value",
                     {},
                     describeMagnitude,
                     magnitudeOperation},
                    Magnitude),
        valueFilter({"log", "Logarithm", "The natural logarithm of each value"}, Logarithm),
        {.name = "argmax",
         .title = "Largest Channel",
         .summary = "The index of the largest channel, as labels",
         .describe = describeAsChannelIndex,
         .operation = [](const Step&, const StepSetting&) { return LargestChannel(); },
         .derives = true},
    };
}

Step differenceFrom(ImageRequest reference, DifferenceKind kind) {
    static const auto filter = std::make_shared<const Filter>(
        Filter{"difference",
               "Error",
               "",
               {{.key = "kind", .initial = std::size_t{0}, .choices = differenceNames}},
               describeAsDerived,
               [](const Step& step, const StepSetting&) {
                   return Pointwise{.kind = Pointwise::Kind::Difference,
                                    .difference = static_cast<DifferenceKind>(step.choice("kind"))};
               }});
    Step step(filter);
    step.arguments = {static_cast<std::size_t>(kind)};
    reference.subresource = {};
    step.reference = std::make_shared<const ImageRequest>(std::move(reference));
    return step;
}

}  // namespace texelscope
