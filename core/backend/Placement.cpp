#include "core/backend/Placement.h"

namespace texelscope {

// A box that is cut inside the image has the halo that the region needs, so its cut is never taken for an
// edge. At a true edge the box ends too, and the border applies as it does to the whole.
Region Placement::inputOf(const Operation& whole, const Region& region, const Index3& inputSize) {
    Region box = reachOf(whole, region, inputSize);
    std::visit(
        [&](const auto& each) {
            if constexpr (requires { each.border; }) {
                const Region inputs = each.inputsOf(region);
                for (int axis = 0; axis < 3 && each.border.mode == Address::Wrap; ++axis)
                    if (inputs.size()[axis] < inputSize[axis])
                        std::tie(box.begin[axis], box.end[axis]) =
                            std::pair(inputs.begin[axis], inputs.end[axis]);
            }
        },
        whole);
    return box;
}

Placement::Placement(const Operation& whole, const Region& region, const Index3& inputSize)
    : operation(whole), input(inputOf(whole, region, inputSize)), result(input) {
    // A spline's coefficients reach further than their input.
    for (int axis = 0; axis < 3; ++axis) result.end[axis] = std::max(result.end[axis], region.end[axis]);
    std::visit(
        [&]<class Kind>(Kind& each) {
            if constexpr (requires { each.map; }) {
                result = region;
                each.map.resultCorner = region.begin.as<double>();
                each.map.inputCorner = input.begin.as<double>();
            } else if constexpr (std::is_same_v<Kind, BlockMean>) {
                result = region;
                each.inputSize = input.size();
            } else if constexpr (std::is_same_v<Kind, Derivative>) {
                each.size = input.size().as<int>();
            } else if constexpr (std::is_same_v<Kind, FieldFunction>) {
                if (each.grid) each.grid = std::make_shared<const FieldGrid>(each.grid->part(input));
            }
        },
        operation);
}

}  // namespace texelscope
