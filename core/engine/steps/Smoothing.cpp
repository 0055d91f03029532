#include "core/engine/steps/Common.h"

#include <numbers>
#include <numeric>

namespace texelscope {
namespace {

Operation boxOperation(const Step& step, const StepSetting& setting) {
    Convolution convolution{windowOf(step.perAxis("size"), setting), borderOf(step)};
    for (int axis = 0; axis < 3; ++axis)
        convolution.weights[axis].assign(convolution.window.size[axis], 1.0 / convolution.window.size[axis]);
    return convolution;
}

Operation medianOperation(const Step& step, const StepSetting& setting) {
    return Median{windowOf(step.perAxis("size"), setting), borderOf(step)};
}

Operation bilateralOperation(const Step& step, const StepSetting& setting) {
    const Real3 sigma = step.perAxis("sigma");
    const auto side = [](double each) { return (2 * std::ceil(3 * each)) + 1; };
    constexpr double halvings = std::numbers::log2e / 2;
    Bilateral bilateral{windowOf({side(sigma.x), side(sigma.y), side(sigma.z)}, setting), borderOf(step)};
    for (int axis = 0; axis < 3; ++axis)
        bilateral.perSquare[axis] = halvings / std::max(sigma[axis] * sigma[axis], 1e-6);
    bilateral.perValue = std::sqrt(halvings) / step.number("range");
    return bilateral;
}

}  // namespace

Convolution gaussianOf(const Step& step, const StepSetting& setting) {
    const Real3 sigma = step.perAxis("sigma");
    const auto side = [](double each) { return (2 * std::floor((4 * each) + 0.5)) + 1; };
    Convolution convolution{windowOf({side(sigma.x), side(sigma.y), side(sigma.z)}, setting), borderOf(step)};
    for (int axis = 0; axis < 3; ++axis) {
        std::vector<double> curve;
        for (int tap = -convolution.window.before[axis]; tap <= convolution.window.before[axis]; ++tap)
            curve.push_back(tap == 0 ? 1 : std::exp(-0.5 * tap * tap / (sigma[axis] * sigma[axis])));
        const double sum = std::reduce(curve.begin(), curve.end());
        for (const double height : curve) convolution.weights[axis].push_back(height / sum);
    }
    return convolution;
}

std::vector<Filter> smoothingFilters() {
    return {
        {"gaussian", "Gaussian", "Blurs with a Gaussian, cut off at 4 sigma",
         withBorder({sigmaParameter(128)}), SimpleStep{describeAsFloats, gaussianOf}},
        {"box", "Box", "Takes the mean of a box", withBorder({sizeParameter(5, 1025, 31)}),
         SimpleStep{describeAsFloats, boxOperation}},
        {"median", "Median", "Takes the median of a box, which removes specks and keeps edges",
         withBorder({sizeParameter(3, 33, 9)}), SimpleStep{describeAsStored, medianOperation}},
        {"bilateral", "Bilateral", "Blurs only between similar values",
         withBorder({sigmaParameter(8),
                     {"range",
                      "Range",
                      "The standard deviation of the weights in value",
                      50.0,
                      {1e-30, 1e30},
                      {},
                      Parameter::Scale::Difference}}),
         SimpleStep{describeAsFloats, bilateralOperation}},
    };
}

}  // namespace texelscope
