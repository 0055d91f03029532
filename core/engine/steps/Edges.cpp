#include "core/engine/steps/Common.h"

namespace texelscope {
namespace {

Filter derivativeFilter(Filter filter, Derivative::Kind kind) {
    filter.parameters = withBorder({});
    filter.describe = describeAsDerived;
    filter.operation = [kind](const Step& step, const StepSetting& setting) {
        return Derivative{windowOf({3, 3, 3}, setting), borderOf(step), kind, setting.inputSize.as<int>()};
    };
    filter.derives = true;
    return filter;
}

}  // namespace

std::vector<Filter> edgeFilters() {
    return {
        derivativeFilter({"sobel", "Sobel", "The magnitude of the gradient, by Sobel's weights"},
                         Derivative::Kind::Sobel),
        derivativeFilter({"laplace", "Laplace", "The sum of the second differences along each axis"},
                         Derivative::Kind::Laplace),
        {.name = "unsharp",
         .title = "Unsharp Mask",
         .summary = "Sharpens by adding what a Gaussian would remove",
         .parameters = withBorder(
             {sigmaParameter(128),
              {"amount", "Amount", "How much of it is added", 1.0, {-100, 100}, ValueRange{0, 5}}}),
         .describe = describeAsFloats,
         .operation =
             [](const Step& step, const StepSetting&) {
                 return Pointwise{Pointwise::Kind::Sharpen, step.number("amount")};
             },
         .preparation = [](const Step& step) { return Step(filterNamed("gaussian"), step); },
         .alsoReadsInput = true},
    };
}

}  // namespace texelscope
