#include "core/engine/steps/Common.h"
#include "core/engine/steps/Filters.h"

#include "core/engine/graph/Graph.h"
#include <fmt/core.h>

namespace texelscope {
namespace {

void describeOfField(const Step& step, Dataset& dataset, FieldQuantity quantity) {
    const std::string name(step.filter->name);
    if (!canBeField(dataset))
        throw Error(fmt::format("{} needs a field of two or three components, and {} has {}. Combine scalars "
                                "with --dataset u,v,w.",
                                name, dataset.name, dataset.layout.image.channels));
    std::string unit = quantity == FieldQuantity::Direction ? "" : dataset.valueUnit;
    if (quantity >= FieldQuantity::Divergence) {
        const FieldGrid grid(dataset, dataset.layout.image.size);
        if (!grid.obstacle().empty())
            throw Error(
                fmt::format("the {} of {} cannot be found, because {}", name, dataset.name, grid.obstacle()));
        if (!unit.empty() && !grid.unit().empty()) unit += " per " + grid.unit();
    }
    describeAsDerived(step, dataset);
    dataset.valueUnit = unit;
    dataset.channelDisplays.clear();
    dataset.isColour = quantity == FieldQuantity::Direction;
    if (dataset.isColour) dataset.window = ValueRange{0, 1};
    if (dataset.isColour)
        dataset.channelNames = {"R", "G", "B"};
    else if (quantity == FieldQuantity::Curl && dataset.layout.image.channels == 3)
        dataset.channelNames = {"x", "y", "z"};
    else
        dataset.channelNames = {name};
    dataset.layout.image.channels = std::ssize(dataset.channelNames);
}

Filter fieldFilter(Filter filter, FieldQuantity quantity) {
    const auto describe = [quantity](const Step& step, Dataset& dataset) {
        describeOfField(step, dataset, quantity);
    };
    const auto operation = [quantity](const Step&, const StepSetting& setting) {
        return FieldFunction{quantity,
                             quantity >= FieldQuantity::Divergence
                                 ? std::make_shared<const FieldGrid>(*setting.input, setting.inputSize)
                                 : nullptr};
    };
    filter.build = SimpleStep{describe, operation, true};
    return filter;
}

}  // namespace

std::vector<Filter> fieldFilters() {
    return {fieldFilter({"magnitude", "Magnitude", "The length of each vector"}, FieldQuantity::Magnitude),
            fieldFilter({"divergence", "Divergence", "How much a field spreads, over true distances"},
                        FieldQuantity::Divergence),
            fieldFilter({"curl", "Curl", "How a field turns: a vector, or for two components the vorticity"},
                        FieldQuantity::Curl)};
}

SharedNode polarOf(const SharedNode& numbers) {
    return nodeBy({{numbers}, [](const std::vector<SharedNode>& operands, const Real3&) {
                       // Only an expression with a bare v has as many channels as its input.
                       static const Step step = Step::parse(
                           "calc:expr=where(c==0,hypot(v[0],v[1]),where(c==1,atan2(v[1],v[0]),v))");
                       NodeDefinition definition = applyStep(step, operands.front())->definition();
                       definition.title = "Magnitude and Phase";
                       definition.identity += " polar";
                       definition.description.channelNames = {"magnitude", "phase"};
                       definition.derivation = operands.front()->derivation();
                       definition.derivation.emplace_back("polar");
                       return computedNode(std::move(definition));
                   }});
}

SharedNode directionOf(const SharedNode& field) {
    static const auto filter =
        std::make_shared<const Filter>(fieldFilter({"direction", "Direction"}, FieldQuantity::Direction));
    return applyStep(Step(filter), field);
}

}  // namespace texelscope
