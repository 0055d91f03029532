#include "core/engine/steps/Reordering.h"

#include "core/engine/steps/Common.h"

#include <cmath>

namespace texelscope {
namespace {

constexpr std::string_view reorderingName = "reorder";

/// A step has an argument for each axis of its result: the input's axis, counted from 1, and negative if that
/// runs backwards.
double signedAxisOf(const Step& step, int axis) {
    return std::get<double>(step.arguments.at(axis));
}

int inputAxisOf(const Step& step, int axis) {
    return static_cast<int>(std::abs(signedAxisOf(step, axis))) - 1;
}

void describeReordered(const Step& step, Dataset& dataset) {
    describeAsStored(step, dataset);
    Layout& layout = dataset.layout;
    const auto reorder = [&](Index3& size) { size = reordered(step, size.as<double>()).as<std::int64_t>(); };
    reorder(layout.image.size);
    std::ranges::for_each(layout.pyramid, reorder);
    dataset.geometry = {};
    dataset.coordinates = {};
}

Operation reorderingOperation(const Step& step, const StepSetting& setting) {
    IndexMap map;
    for (int axis = 0; axis < 3; ++axis) {
        const int input = inputAxisOf(step, axis);
        const bool isFlipped = signedAxisOf(step, axis) < 0;
        map.rows[input][axis] = isFlipped ? -1 : 1;
        map.offset[input] = isFlipped ? static_cast<double>(setting.inputSize[input] - 1) : 0;
    }
    return NearestWarp{map};
}

}  // namespace

Step reorderingStep(const Transform& order) {
    static const auto filter =
        std::make_shared<const Filter>(Filter{.name = reorderingName,
                                              .title = "Reordered",
                                              .parameters = {{.key = "x"}, {.key = "y"}, {.key = "z"}},
                                              .describe = describeReordered,
                                              .operation = reorderingOperation,
                                              .isAuxiliary = true});
    Step step(filter);
    for (int input = 0; input < 3; ++input) {
        const int axis = dominantAxis(order.axes[input]);
        step.arguments.at(axis) = std::copysign(input + 1.0, order.axes[input][axis]);
    }
    return step;
}

bool isReordering(const Step& step) {
    return step.filter->name == reorderingName;
}

Real3 reordered(const Step& step, const Real3& perAxis) {
    return {perAxis[inputAxisOf(step, 0)], perAxis[inputAxisOf(step, 1)], perAxis[inputAxisOf(step, 2)]};
}

}  // namespace texelscope
