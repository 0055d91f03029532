#include "core/engine/filters/Common.h"

#include <fmt/core.h>

namespace texelscope {
namespace {

/// Its parameters, if any, are the function's two numbers.
Filter valueFilter(Filter filter, Pointwise::Kind kind) {
    filter.operation = [kind](const Step& step, const StepSetting&) {
        return step.arguments.empty() ? Pointwise{kind}
                                      : Pointwise{kind, std::get<double>(step.arguments[0]),
                                                  std::get<double>(step.arguments[1])};
    };
    filter.derives = kind != Pointwise::Kind::Clamp;
    if (!filter.describe) filter.describe = filter.derives ? describeAsDerived : describeAsFloats;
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
}

void describeAsChannelIndex(const Step& step, Dataset& dataset) {
    describeAsMask(step, dataset);
    if (std::exchange(dataset.layout.image.channels, 1) > 256) dataset.layout.image.type = ScalarType::UInt16;
    dataset.channelNames = {"label"};
    dataset.isColour = false;
    dataset.stains.clear();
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
        boundedFilter({"clamp", "Clamp", "Keeps values from low to high"}, Clamp),
        valueFilter({"abs", "Absolute Value", "Drops the sign of each value"}, Magnitude),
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
