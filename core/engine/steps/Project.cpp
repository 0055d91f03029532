#include "core/data/sources/Conversion.h"
#include "core/engine/graph/Formula.h"
#include "core/engine/steps/Common.h"
#include <fmt/format.h>
#include <numeric>

namespace texelscope {
namespace {

constexpr std::array<std::string_view, 4> projectionAxisNames{"x", "y", "z", "t"};
constexpr std::array<std::string_view, 5> projectionModeNames{"max", "min", "mean", "sum", "std"};

/// Leaves one texel or frame, in the middle of those that there were.
void collapse(Dataset& dataset, int axis) {
    if (axis == Projection::frameAxis) {
        dataset.layout.frames = 1;
        if (std::vector<double>& times = dataset.frameTimes; !times.empty())
            times = {std::midpoint(times.front(), times.back())};
        return;
    }
    Real3 middle;
    middle[axis] = static_cast<double>(std::exchange(dataset.layout.image.size[axis], 1) - 1) / 2;
    dataset.geometry.origin = dataset.geometry.worldPosition(middle);
    if (SharedCoordinates& listed = dataset.coordinates.at(axis))
        listed = std::make_shared<const AxisCoordinates>(AxisCoordinates{
            listed->name, listed->unit, {std::midpoint(listed->values.front(), listed->values.back())}});
    dropCoarserLevels(dataset.layout);
}

bool makesAnotherQuantity(const Projection& projection) {
    return projection.mode == ProjectionMode::Sum || projection.mode == ProjectionMode::Deviation;
}

void describeProjected(const Projection& projection, const Step& step, Dataset& dataset) {
    const Dataset input = dataset;
    if ((projection.axis == Projection::frameAxis ? input.layout.frames
                                                  : input.layout.image.size[projection.axis]) == 1)
        dataset.warnings.push_back(
            {WarningKind::Assumed,
             fmt::format("project has only one value to take along {}, since that axis has length 1.",
                         projectionAxisNames.at(projection.axis))});
    collapse(dataset, projection.axis);
    if (projection.takesExtremes() && input.rescale.isIdentity()) {
        describeAsStored(step, dataset);
        return;
    }
    makesAnotherQuantity(projection) ? makeDerived(dataset) : makeFloats(dataset);
    dataset.valueUnit = input.valueUnit;
    const bool sumsIntegers = projection.mode == ProjectionMode::Sum && !isFloat(input.layout.image.type);
    if (needsDoubles(input) || sumsIntegers) dataset.layout.image.type = ScalarType::Float64;
}

/// The value of a projection, from the channels of its state.
SharedTerm resultOfState(const Projection& projection, const SharedNode& state) {
    const auto member = [&](int index) {
        std::vector<int> channels;
        for (int first = 0; first < state->layout().image.channels; first += projection.stateChannels())
            channels.push_back(first + index);
        return loadTerm(state, channels);
    };
    if (projection.mode == ProjectionMode::Sum) return member(0);
    if (projection.mode == ProjectionMode::Mean) return functionTerm(Opcode::Divide, {member(0), member(1)});
    return functionTerm(Opcode::Sqrt, {functionTerm(Opcode::Divide, {member(2), member(1)})});
}

SharedNode buildProjection(const Step& step, const SharedNode& input, const NamedNodes& /*named*/) {
    Projection projection{static_cast<ProjectionMode>(step.choice("mode")),
                          static_cast<int>(step.choice("axis"))};
    projection.integerBits = projection.takesExtremes() && holdsWideIntegers(input->description());
    projection.isSigned = input->layout().image.type == ScalarType::Int64;
    // The extremes lie at one end of the input's display range, so they get a range of their own.
    const bool isDerived =
        makesAnotherQuantity(projection) || (projection.takesExtremes() && !input->description().isColour);
    SimpleStep made{std::bind_front(describeProjected, projection),
                    [projection](const Step&, const StepSetting&) { return projection; }, isDerived};
    if (projection.takesExtremes()) return made(step, input);

    // The values are added up in channels of doubles, from which a point step makes the result.
    Dataset description = input->description();
    describeProjected(projection, step, description);
    made.describe = [&](const Step&, Dataset& dataset) {
        dataset = description;
        dataset.layout.image = {dataset.layout.image.size,
                                dataset.layout.image.channels * projection.stateChannels(),
                                ScalarType::Float64};
    };
    const SharedNode state = made(step, input);
    return pointNode(step.filter->title, state, std::move(description), state->derivation(),
                     {resultOfState(projection, state), true});
}

}  // namespace

Filter projectFilter() {
    return {"project",
            "Project",
            "Reduces an axis or the frames to one value, such as the mean for an anomaly. NaN is left out",
            {{.key = "axis",
              .label = "Along",
              .help = "The axis, or t for the frames",
              .initial = std::size_t{2},
              .choices = projectionAxisNames},
             {.key = "mode",
              .label = "Take",
              .help = "What is taken of the values",
              .initial = std::size_t{0},
              .choices = projectionModeNames}},
            buildProjection};
}

}  // namespace texelscope
