#include "core/data/Primaries.h"

#include <algorithm>

namespace texelscope {
namespace {

Real3 chromaticityAt(const Primaries& primaries, std::size_t index) {
    const double x = primaries.at(2 * index);
    const double y = primaries.at((2 * index) + 1);
    return {x, y, 1 - x - y};
}

Real3 whiteInXyz(const Primaries& primaries) {
    const Real3 white = chromaticityAt(primaries, 3);
    return white / white.y;
}

Transform rgbToXyz(const Primaries& primaries) {
    const Transform unscaled{
        {chromaticityAt(primaries, 0), chromaticityAt(primaries, 1), chromaticityAt(primaries, 2)}};
    return unscaled * Transform::scaling(unscaled.inverted()(whiteInXyz(primaries)));
}

}  // namespace

bool samePrimaries(const Primaries& one, const Primaries& other) {
    return std::ranges::equal(one, other, [](float a, float b) { return std::abs(a - b) < 6e-4F; });
}

std::optional<Primaries> unlessRec709(const Primaries& primaries) {
    const bool spansColours = std::isfinite(lengthOf(toRec709(primaries).inverted()({1, 1, 1})));
    return spansColours && !samePrimaries(primaries, rec709Primaries) ? std::optional(primaries)
                                                                      : std::nullopt;
}

Transform toRec709(const Primaries& primaries) {
    constexpr Transform toCones{
        {{0.8951, -0.7502, 0.0389}, {0.2664, 1.7135, -0.0685}, {-0.1614, 0.0367, 1.0296}}};
    Transform adaptation;
    if (!samePrimaries(primaries, xyzPrimaries))
        adaptation =
            toCones.inverted() *
            Transform::scaling(toCones(whiteInXyz(rec709Primaries)) / toCones(whiteInXyz(primaries))) *
            toCones;
    return rgbToXyz(rec709Primaries).inverted() * adaptation * rgbToXyz(primaries);
}

}  // namespace texelscope
