#include "ui/models/ViewState.h"

#include <algorithm>
#include <cmath>

namespace texelscope {

void Tone::setExposure(double stops) {
    constexpr double most = 40;
    stops = std::clamp(stops, -most, most);
    const double factor = std::exp2(exposure - stops);
    // A range that is far from zero would slide off its data if both its ends were scaled.
    const double anchor = std::clamp(0.0, range.low, range.high);
    range = {anchor + ((range.low - anchor) * factor), anchor + ((range.high - anchor) * factor)};
    exposure = stops;
}

double Tone::operator()(double share) const {
    const double curved = std::pow(share, 1 / gamma);
    return encodesSrgb ? srgbEncoded(curved) : curved;
}

void Tone::setRange(const ValueRange& unexposed) {
    range = unexposed;
    exposure = 0;
}

}  // namespace texelscope
