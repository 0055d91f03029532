#include "core/data/sources/Conversion.h"
#include "core/engine/graph/Formula.h"
#include "core/engine/steps/Common.h"

namespace texelscope {
namespace {

constexpr std::array<std::string_view, 2> shapeNames{"box", "ball"};

Operation extremeOperation(bool largest, const Step& step, const StepSetting& setting) {
    const Real3 size = step.perAxis("size");
    if (shapeNames.at(step.choice("shape")) == "ball") {
        const Real3 sides = ((size.as<int>() / 2 * 2) + Int3{1, 1, 1}).as<double>();
        return BallFilter{windowOf(sides, setting), borderOf(step), largest};
    }
    Window window = windowOf(size, setting);
    // A dilation mirrors its box, which matters for an even size.
    if (largest) window.before = window.size - window.before - Int3{1, 1, 1};
    return MinMaxFilter{window, borderOf(step), largest};
}

SimpleStep extremeStep(bool largest) {
    return {describeAsStored, std::bind_front(extremeOperation, largest)};
}

/// Builds a closing if `dilatesFirst`, and else an opening.
SharedNode buildPair(bool dilatesFirst, const Step& step, const SharedNode& input,
                     const NamedNodes& /*named*/) {
    Step first(filterNamed(dilatesFirst ? "dilate" : "erode"));
    first.arguments = step.arguments;
    return extremeStep(!dilatesFirst)(step, extremeStep(dilatesFirst)(first, input));
}

SharedNode buildTopHat(const Step& step, const SharedNode& input, const NamedNodes& named) {
    Step opening(filterNamed("open"));
    opening.arguments = step.arguments;
    const SharedNode background = buildPair(false, opening, input, named);

    const Dataset& own = input->description();
    Dataset description = own;
    describeAsDerived(step, description);
    description.valueUnit = own.valueUnit;
    // The difference is never negative, but may be beyond a signed type.
    const ScalarType type = own.layout.image.type;
    if (holdsWideIntegers(own))
        description.layout.image.type = ScalarType::Float64;
    else if (own.rescale.isIdentity())
        description.layout.image.type =
            isFloat(type) ? type : scalarTypeOf(ScalarKind::Unsigned, bytesOf(type)).value();
    return pointNode(
        step.filter->title, input, std::move(description), derivedBy(step, input),
        {functionTerm(Opcode::Subtract, {loadTerm(input), loadTerm(background)}), needsDoubles(own)});
}

std::vector<Parameter> morphologyParameters(double size, double usual) {
    return withBorder({sizeParameter(size, 1025, usual),
                       {.key = "shape",
                        .label = "Shape",
                        .help = "The box, or the ball whose radius is half of its side",
                        .initial = std::size_t{0},
                        .choices = shapeNames}});
}

}  // namespace

std::vector<Filter> morphologyFilters() {
    const std::vector<Parameter> parameters = morphologyParameters(3, 31);
    return {
        {"erode", "Erode", "Takes the least value of a box or a ball", parameters, extremeStep(false)},
        {"dilate", "Dilate", "Takes the largest value of a box or a ball", parameters, extremeStep(true)},
        {"open", "Open", "Erodes and then dilates, which removes small bright spots", parameters,
         std::bind_front(buildPair, false)},
        {"close", "Close", "Dilates and then erodes, which fills small dark holes", parameters,
         std::bind_front(buildPair, true)},
        {"tophat", "Top Hat",
         "Subtracts the opening, which leaves small bright spots without their background",
         morphologyParameters(15, 101), buildTopHat},
    };
}

}  // namespace texelscope
