#include "core/engine/steps/Common.h"

namespace texelscope {
namespace {

Operation extremeOperation(bool largest, const Step& step, const StepSetting& setting) {
    Window window = windowOf(step.perAxis("size"), setting);
    // A dilation mirrors its box, which matters for an even size.
    if (largest) window.before = window.size - window.before - Int3{1, 1, 1};
    return MinMaxFilter{window, borderOf(step), largest};
}

}  // namespace

std::vector<Filter> morphologyFilters() {
    const std::vector<Parameter> parameters = withBorder({sizeParameter(3, 1025, 31)});
    const auto erode = std::bind_front(extremeOperation, false);
    const auto dilate = std::bind_front(extremeOperation, true);
    const auto after = [](std::string_view first) {
        return [first](const Step& step) { return Step(filterNamed(first), step); };
    };
    return {
        {"erode", "Erode", "Takes the least value of a box", parameters, describeAsStored, erode},
        {"dilate", "Dilate", "Takes the largest value of a box", parameters, describeAsStored, dilate},
        {"open", "Open", "Erodes and then dilates, which removes small bright spots", parameters,
         describeAsStored, dilate, after("erode")},
        {"close", "Close", "Dilates and then erodes, which fills small dark holes", parameters,
         describeAsStored, erode, after("dilate")},
    };
}

}  // namespace texelscope
