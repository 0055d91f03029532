#include "core/kernels/filters/Flip.h"
#include <algorithm>
#include <cfloat>
#include <numeric>

namespace texelscope {
namespace {

constexpr double pixelsPerDegree = 3840 * std::numbers::pi / 180;

FlipError::Taps tapsOf(const std::function<double(double)>& weightAt, int last = FlipError::reach) {
    FlipError::Taps taps{};
    for (int offset = 0; offset <= last; ++offset) taps.at(offset) = static_cast<float>(weightAt(offset));
    return taps;
}

/// The sum of a symmetric filter's weights that have a sign.
double sumOfTaps(const FlipError::Taps& taps, float sign = 1) {
    double sum = 0;
    for (std::size_t offset = 0; offset < taps.size(); ++offset)
        sum += std::max(sign * taps.at(offset), 0.0F) * (offset == 0 ? 1.0 : 2.0);
    return sum;
}

void divideTaps(FlipError::Taps& taps, double positiveBy, double negativeBy = 1) {
    for (float& weight : taps) weight = static_cast<float>(weight / (weight > 0 ? positiveBy : negativeBy));
}

/// One axis of a Gaussian of the eye's contrast sensitivity, by the paper's constants a and b.
FlipError::Taps sensitivityOf(double a, double b) {
    return tapsOf([=](double offset) {
        return std::sqrt(a * std::sqrt(std::numbers::pi / b)) *
               std::exp(-std::pow(std::numbers::pi * offset / pixelsPerDegree, 2) / b);
    });
}

}  // namespace

std::array<FlipError::Taps, FlipError::Planes> FlipError::usualTaps() {
    constexpr double sigma = 0.041 * pixelsPerDegree;
    const auto bell = [](double offset) { return std::exp(-std::pow(offset / sigma, 2) / 2); };
    std::array<Taps, Planes> taps{
        sensitivityOf(1, 0.0047),
        sensitivityOf(1, 0.0053),
        sensitivityOf(34.1, 0.04),
        sensitivityOf(13.5, 0.025),
        tapsOf(bell, reach - 1),
        tapsOf([&](double offset) { return offset * bell(offset); }, reach - 1),
        tapsOf([&](double offset) { return (std::pow(offset / sigma, 2) - 1) * bell(offset); }, reach - 1)};
    for (const Plane plane : {Light, RedGreen, Blurred})
        divideTaps(taps.at(plane), sumOfTaps(taps.at(plane)));
    // Blue's filter is the sum of two, each of which is applied along both axes.
    const double blue = std::hypot(sumOfTaps(taps[WideBlue]), sumOfTaps(taps[NarrowBlue]));
    for (const Plane plane : {WideBlue, NarrowBlue}) divideTaps(taps.at(plane), blue);
    // The weights of either sign sum to 1.
    divideTaps(taps[Slope], sumOfTaps(taps[Slope]) / 2);
    divideTaps(taps[Bend], sumOfTaps(taps[Bend]), sumOfTaps(taps[Bend], -1));
    return taps;
}

void FlipError::exposeFor(double largestLuminance, double medianLuminance) {
    // The light that the tone curve takes to 0.85.
    constexpr double bright = 2.1188723;
    const double median = std::fmax(medianLuminance, FLT_EPSILON);
    const double largest = std::fmax(largestLuminance, median);
    const double stops = std::log2(largest / median);
    exposures = std::max(static_cast<int>(std::ceil(stops)), 2);
    firstStops = static_cast<float>(std::log2(bright / largest));
    stopsBetween = static_cast<float>(stops / (exposures - 1));
}

}  // namespace texelscope
