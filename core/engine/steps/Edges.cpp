#include "core/data/sources/Conversion.h"
#include "core/engine/graph/Formula.h"
#include "core/engine/graph/Graph.h"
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

SharedNode buildUnsharp(const Step& step, const SharedNode& input, const NamedNodes& /*named*/) {
    const SharedTerm value = loadTerm(input);
    const SharedTerm detail = functionTerm(
        Opcode::Subtract, {value, loadTerm(applyStep(Step(filterNamed("gaussian"), step), input))});
    const SharedTerm added = functionTerm(Opcode::Multiply, {detail, constantTerm(step.number("amount"))});
    Dataset description = input->description();
    describeAsFloats(step, description);
    return pointNode(step.filter->title, input, std::move(description), input->derivation(),
                     {functionTerm(Opcode::Add, {value, added}), needsDoubles(input->description())});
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
         .build = buildUnsharp},
    };
}

}  // namespace texelscope
