// The colours of labels, for slices and for rays. This file is GLSL 3.30, C++ and CUDA, so it uses scalars and no
// library. Whoever includes it defines PURE, Real, uint and floatBitsToUint.

/// The red, green or blue of a label, for lanes 0 to 2. Steps of the golden ratio keep the hues of consecutive
/// labels far apart. A label that is no small whole number, such as a hash, counts by its bits.
PURE Real labelLight(float value, int lane) {
    float size = value < 0.0f ? -value : value;
    uint label = size < 4e9f && float(uint(size)) == size ? uint(size) : floatBitsToUint(size);
    float turns = float(((label - 1u) * 2654435769u) >> 8u) / 16777216.0f;
    // The hue is in hundredths of a degree and the saturation has 16 bits, as in QColor.
    int hue = (int(turns * 36000.0f + 0.5f) + 24000 * lane) % 36000;
    int pure = (hue > 18000 ? hue - 18000 : 18000 - hue) - 6000;
    int lacking = pure < 0 ? 6000 : (pure > 6000 ? 0 : 6000 - pure);
    return Real(1) - Real(lacking) / Real(6000) * (Real(label % 3u == 0u ? 39321 : 55705) / Real(65535));
}
