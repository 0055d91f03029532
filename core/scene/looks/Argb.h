#pragma once

#include <cstdint>

namespace texelscope {

/// A colour as 0xAARRGGBB, which is also how Qt holds a pixel. The colour is not multiplied by the alpha.
using Argb = std::uint32_t;

constexpr Argb argbOf(int red, int green, int blue, int alpha = 255) {
    const auto byte = [](int value) { return static_cast<Argb>(value) & 0xffU; };
    return (byte(alpha) << 24U) | (byte(red) << 16U) | (byte(green) << 8U) | byte(blue);
}

constexpr int alphaOf(Argb colour) {
    return static_cast<int>(colour >> 24U);
}
constexpr int redOf(Argb colour) {
    return static_cast<int>((colour >> 16U) & 0xffU);
}
constexpr int greenOf(Argb colour) {
    return static_cast<int>((colour >> 8U) & 0xffU);
}
constexpr int blueOf(Argb colour) {
    return static_cast<int>(colour & 0xffU);
}

/// The nearest integer to a level that is not negative.
template <class Real>
constexpr int roundedLevel(Real level) {
    return static_cast<int>((2 * level) + 1) / 2;
}

inline constexpr Argb opaqueBlack = argbOf(0, 0, 0);

/// The colours that mark kinds of value. They stand for data, and so are the same in both themes.
inline constexpr Argb nanMark = argbOf(255, 0, 200);
inline constexpr Argb plusInfinityMark = argbOf(255, 150, 0);
inline constexpr Argb minusInfinityMark = argbOf(0, 220, 255);
inline constexpr Argb negativeMark = argbOf(90, 80, 255);
inline constexpr Argb aboveRangeMark = argbOf(255, 40, 40);
inline constexpr Argb belowRangeMark = argbOf(40, 190, 90);

}  // namespace texelscope
