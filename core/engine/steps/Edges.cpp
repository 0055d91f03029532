#include "core/engine/steps/Common.h"

namespace texelscope {
namespace {

Filter derivativeFilter(Filter filter, Derivative::Kind kind) {
    filter.parameters = withBorder({});
    const auto operation = [kind](const Step& step, const StepSetting& setting) {
        return Derivative{windowOf({3, 3, 3}, setting), borderOf(step), kind, setting.inputSize.as<int>()};
    };
    filter.build = SimpleStep{describeAsDerived, operation, true};
    return filter;
}

Operation unsharpOperation(const Step& step, const StepSetting& setting) {
    Convolution convolution = gaussianOf(step, setting);
    convolution.sharpening = step.number("amount");
    return convolution;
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
         .build = SimpleStep{describeAsFloats, unsharpOperation}},
    };
}

}  // namespace texelscope
