// How values become colours, for both the window and pictures. This file is GLSL 3.30 and also C++ with GLM:
// ShaderCanvas splices it into fragment shaders, and Shading.cpp includes it.
//
// To stay in both languages, use no swizzles of several components, no `out` parameters and no default
// member values, and write every Real constant with a decimal point.
//
// Texel values are floats in both languages. Real is double on the host, so that a picture stays exact when
// the range is narrow or far from zero.

#ifdef __cplusplus
#define PURE inline
#define IN(Type) const Type&
#else
#define PURE
#define IN(Type) Type
#define Real float
#define Real3 vec3
#define Real3x3 mat3
const Real largestReal = 3e38;
#endif

// ---- Settings ----

struct Range {
    Real low;
    Real high;
    Real width;  // Kept separately, because the ends of a narrow range may round to the same float.
};

struct Curve {
    Real gamma;
    bool encodesSrgb;
    Real ratio;     // Of the ends of a logarithmic range, or 1 for a linear one.
    int transform;  // As ViewTransform::Kind.
#ifdef __cplusplus
    const OcioTransform* ocio;
#endif
};

/// Takes light through the curve's transform of OpenColorIO. Whoever includes this file defines it.
Real3 ocioDisplayed(IN(Curve) curve, Real3 light);

/// A colour that flags one kind of special value.
struct Mark {
    bool isOn;
    Real3 colour;
};

struct NormalSettings {
    int style;  // As NormalView::Style.
    bool rebuildsZ;
    bool flipsGreen;
    Real3 light;
};

struct SliceSettings {
    Range range;
    Curve curve;
    int lanes;         // 1 for a single channel, or 4 for red, green, blue and alpha.
    bool largestOnly;  // The lane that is furthest from zero goes through the colour map.
    bool isLabels;     // A single channel has the colours of its labels, on black.
    Real opaque;       // The alpha that covers fully, or 0 if alpha is ignored.
    bool premultiplied;
    bool convertsPrimaries;
    Real3x3 toScreen;  // From the file's primaries to the screen's.
    vec4 swizzle;  // The lane that each is taken from, or 4 for zero and 5 for `one`.
    Real one;
    NormalSettings normals;
    Mark nanMark;
    Mark plusInfinityMark;
    Mark minusInfinityMark;
    Mark negativeMark;
    Mark aboveMark;
    Mark belowMark;
};

/// How one channel of a composite is shown.
struct ChannelDisplay {
    Real3 colour;  // From 0 to 255. A hidden channel is black.
    Range range;
};

struct LayerSettings {
    Range range;
    bool hidesLow;  // Values up to the low end of the range are transparent.
    bool isLabels;
    int outline;  // The width of a label's outline in pixels, or 0 to fill labels.
    Mark ofAll;   // One colour for every label.
};

struct PathSettings {
    bool inVolume;
    Real typicalSpeed;
    Real opacity;
};

// ---- Results ----

/// A colour, or an index that the caller looks up in its colour map.
struct Pixel {
    int index;     // From 0 to 255, noIndex if `colour` applies, or one of the two kinds of light.
    Real3 colour;  // Not multiplied by alpha.
    Real alpha;
};

const int noIndex = -1;
/// `colour` is light, which tonedPixel has yet to bring to the screen: as a colour, or through the colour map.
const int colourLight = -2;
const int mappedLight = -3;

PURE Pixel clearPixel() {
    return Pixel(noIndex, Real3(0.0), 0.0);
}

PURE Pixel opaquePixel(Real3 colour) {
    return Pixel(noIndex, colour, 1.0);
}

PURE Pixel mappedPixel(Real fraction) {
    return Pixel(min(int(fraction * 256.0), 255), Real3(0.0), 1.0);
}

#ifndef __cplusplus
/// Looks up a pixel's colour in a shader. PixelPacker does so on the host.
vec3 colourOf(Pixel pixel, sampler2D colourMap) {
    return pixel.index == noIndex ? pixel.colour : texelFetch(colourMap, ivec2(pixel.index, 0), 0).rgb;
}
#endif

// ---- Ranges and curves ----

/// Tests a value's bits for NaN, because drivers may assume that NaN never occurs.
PURE bool isNan(float value) {
    return (floatBitsToUint(value) & 0x7fffffffu) > 0x7f800000u;
}

/// Replaces NaN by 0, and clamps any other value to between -limit and limit.
PURE Real madeFinite(float value, Real limit) {
    return isNan(value) ? 0.0 : clamp(Real(value), -limit, limit);
}

/// Clamps to between 0 and 1. On the host NaN becomes 0, so that an empty range gives a valid index.
PURE Real saturated(Real value) {
    return value > 0.0 ? min(value, 1.0) : 0.0;
}

PURE Real fractionIn(IN(Range) range, Real value) {
    return saturated((value - range.low) / range.width);
}

PURE Real texelFractionIn(IN(Range) range, float value) {
    return fractionIn(range, madeFinite(value, largestReal));
}

/// The fraction of a range that a curve takes. A view transform also takes light that is beyond the range, and
/// OpenColorIO the negative light of colours outside the screen's gamut.
PURE Real fractionFor(IN(Curve) curve, IN(Range) range, Real value) {
    if (curve.transform == 0) return fractionIn(range, value);
    return clamp((value - range.low) / range.width, curve.transform == 1 ? 0.0 : -65504.0, 65504.0);
}

PURE Real afterGamma(IN(Curve) curve, Real fraction) {
    if (curve.ratio > 1.0) fraction = saturated(log(1.0 + fraction * (curve.ratio - 1.0)) / log(curve.ratio));
    return curve.gamma == 1.0 || fraction <= 0.0 ? fraction : pow(fraction, 1.0 / curve.gamma);
}

PURE Real encoded(IN(Curve) curve, Real light) {
    if (!curve.encodesSrgb) return light;
    return light <= 0.0031308 ? light * 12.92 : 1.055 * pow(light, 1.0 / 2.4) - 0.055;
}

/// Takes light to the screen's values, from 0 to 1.
PURE Real3 displayed(IN(Curve) curve, Real3 light) {
    if (curve.transform == 1) light = light / (1.0 + light);
    if (curve.transform > 1) light = ocioDisplayed(curve, light);
    for (int lane = 0; lane < 3; ++lane)
        light[lane] = curve.transform > 1 ? saturated(light[lane]) : encoded(curve, min(light[lane], 1.0));
    return light;
}

// ---- Labels ----

#include "core/kernels/drawing/LabelColour.glsl"

PURE Real3 labelColour(float value) {
    return Real3(labelLight(value, 0), labelLight(value, 1), labelLight(value, 2));
}

// ---- Marks ----

/// The mark for the first `lanes` values, or a clear pixel if none applies. Alpha is not tested against the
/// range or for its sign.
PURE Pixel markOf(IN(SliceSettings) settings, IN(Range) range, vec4 values, int lanes) {
    bool hasNan = false;
    bool hasPlusInfinity = false;
    bool hasMinusInfinity = false;
    bool hasNegative = false;
    bool hasAbove = false;
    bool hasBelow = false;
    for (int lane = 0; lane < 4; ++lane) {
        if (lane == lanes) break;
        float value = values[lane];
        hasNan = hasNan || isNan(value);
        hasPlusInfinity = hasPlusInfinity || floatBitsToUint(value) == 0x7f800000u;
        hasMinusInfinity = hasMinusInfinity || floatBitsToUint(value) == 0xff800000u;
        if (lane < 3 && !isNan(value)) {
            hasNegative = hasNegative || value < 0.0;
            hasAbove = hasAbove || value > range.high;
            hasBelow = hasBelow || value < range.low;
        }
    }
    if (settings.nanMark.isOn && hasNan) return opaquePixel(settings.nanMark.colour);
    if (settings.plusInfinityMark.isOn && hasPlusInfinity)
        return opaquePixel(settings.plusInfinityMark.colour);
    if (settings.minusInfinityMark.isOn && hasMinusInfinity)
        return opaquePixel(settings.minusInfinityMark.colour);
    if (settings.negativeMark.isOn && hasNegative) return opaquePixel(settings.negativeMark.colour);
    if (settings.aboveMark.isOn && hasAbove) return opaquePixel(settings.aboveMark.colour);
    if (settings.belowMark.isOn && hasBelow) return opaquePixel(settings.belowMark.colour);
    return clearPixel();
}

// ---- Slices ----

/// The background that asks slicePixel to keep alpha, as a picture does.
const Real noBackground = -1.0;

/// The grey of the checkerboard's square in a column and a row.
PURE Real checkerboardGrey(int column, int row) {
    return (column + row) % 2 == 0 ? 0.3 : 0.42;
}

/// The first NaN, or else the first value that is furthest from zero.
PURE float largestOf(vec4 values) {
    float largest = values.x;
    for (int lane = 1; lane < 4; ++lane)
        if (!isNan(largest) && (isNan(values[lane]) || abs(values[lane]) > abs(largest)))
            largest = values[lane];
    return largest;
}

/// Red, green and blue in the screen's primaries, as fractions of the range.
PURE Real3 colourFractionsOf(IN(SliceSettings) settings, vec4 values) {
    // The lower limit keeps the matrix product finite.
    Real limit = settings.convertsPrimaries ? 1e37 : largestReal;
    Real3 colour =
        Real3(madeFinite(values.x, limit), madeFinite(values.y, limit), madeFinite(values.z, limit));
    if (settings.convertsPrimaries) colour = settings.toScreen * colour;
    for (int lane = 0; lane < 3; ++lane) colour[lane] = fractionFor(settings.curve, settings.range, colour[lane]);
    return colour;
}

/// Applies the gamma to a colour and keeps its alpha.
PURE Pixel lightWithAlpha(IN(SliceSettings) settings, Real3 colour, Real alpha) {
    for (int lane = 0; lane < 3; ++lane) {
        Real straight = settings.premultiplied && alpha > 0.0 ? colour[lane] / alpha : colour[lane];
        colour[lane] = afterGamma(settings.curve, straight);
    }
    return Pixel(colourLight, colour, alpha);
}

/// Applies the curve to a colour and lays it over a grey. Linear light is blended before it is encoded.
PURE Pixel overGrey(IN(SliceSettings) settings, Real3 colour, Real alpha, Real grey) {
    Real behind = settings.curve.encodesSrgb ? pow((grey + 0.055) / 1.055, 2.4) : grey;
    for (int lane = 0; lane < 3; ++lane) {
        Real front = afterGamma(settings.curve, colour[lane]) * (settings.premultiplied ? 1.0 : alpha);
        colour[lane] = encoded(settings.curve, min(front + (1.0 - alpha) * behind, 1.0));
    }
    return opaquePixel(colour);
}

PURE vec4 swizzled(IN(SliceSettings) settings, vec4 values) {
    vec4 picked = values;
    for (int lane = 0; lane < 4; ++lane) {
        int source = int(settings.swizzle[lane]);
        picked[lane] = source < 4 ? values[source] : float(source - 4) * float(settings.one);
    }
    return picked;
}

/// The error in a normal's length at which its colour is the strongest.
const Real fullLengthError = 0.1;

/// Colours a normal by its direction, by the light that it catches, or by its length: blue if short, and red if long.
PURE Pixel normalPixel(IN(SliceSettings) settings, vec4 values) {
    Real3 normal = Real3(0.0);
    for (int lane = 0; lane < 3; ++lane)
        normal[lane] = 2.0 * (madeFinite(values[lane], 1e15) - settings.range.low) / settings.range.width - 1.0;
    if (settings.normals.flipsGreen) normal.y = -normal.y;
    if (settings.normals.rebuildsZ) normal.z = sqrt(saturated(1.0 - normal.x * normal.x - normal.y * normal.y));
    Real size = sqrt(dot(normal, normal));
    if (settings.normals.style == 1) {
        for (int lane = 0; lane < 3; ++lane) normal[lane] = saturated(0.5 * normal[lane] + 0.5);
        return opaquePixel(normal);
    }
    if (settings.normals.style == 2)
        return opaquePixel(Real3(0.06 + 0.9 * saturated(dot(normal, settings.normals.light) / max(size, 1e-6))));
    Real3 strongest = size < 1.0 ? Real3(0.25, 0.6, 1.0) : Real3(1.0, 0.3, 0.2);
    return opaquePixel(mix(Real3(0.12), strongest, saturated(abs(size - 1.0) / fullLengthError)));
}

/// Colours one channel or one group of colour channels. `background` is a grey, or noBackground.
PURE Pixel slicePixel(IN(SliceSettings) settings, vec4 values, Real background) {
    if (settings.largestOnly && settings.lanes > 1) values.x = largestOf(values);
    int lanes = settings.largestOnly ? 1 : settings.lanes;
    if (lanes > 1) values = swizzled(settings, values);
    Pixel mark = markOf(settings, settings.range, values, lanes);
    if (mark.alpha > 0.0) return mark;
    if (lanes == 1 && settings.isLabels)
        return opaquePixel(values.x == 0.0 || isNan(values.x) ? Real3(0.0) : labelColour(values.x));
    if (lanes == 1) {
        Real fraction = fractionFor(settings.curve, settings.range, madeFinite(values.x, largestReal));
        Real light = afterGamma(settings.curve, fraction);
        if (settings.curve.transform > 0) return Pixel(mappedLight, Real3(light), 1.0);
        return mappedPixel(encoded(settings.curve, light));
    }

    if (settings.normals.style > 0) return normalPixel(settings, values);
    Real3 colour = colourFractionsOf(settings, values);
    Real alpha = settings.opaque > 0.0 ? saturated(madeFinite(values.w, largestReal) / settings.opaque) : 1.0;
    // A view transform would change the grey, so its light is blended afterwards.
    if (background == noBackground || settings.curve.transform > 0) return lightWithAlpha(settings, colour, alpha);
    return overGrey(settings, colour, alpha, background);
}

/// Finishes the result of slicePixel or compositePixel. A shader must call this only once, since each call has a copy
/// of OpenColorIO's code, and software OpenGL takes minutes to compile several.
PURE Pixel tonedPixel(IN(SliceSettings) settings, Pixel pixel, Real background) {
    if (pixel.index >= noIndex) return pixel;
    Real3 colour = displayed(settings.curve, pixel.colour);
    if (pixel.index == mappedLight) return mappedPixel(colour.y);
    if (background == noBackground) return Pixel(noIndex, colour, pixel.alpha);
    Real cover = settings.premultiplied && pixel.alpha == 0.0 ? 1.0 : pixel.alpha;
    return opaquePixel(min(colour * cover + (1.0 - pixel.alpha) * background, 1.0));
}

/// How much of a pixel the line of zeros covers. `around` has the values of its four neighbours.
PURE Real zeroLineCover(float value, vec4 around) {
    Real cover = 0.0;
    for (int side = 0; side < 4; ++side) {
        if (isNan(value) || isNan(around[side]) || (value < 0.0) == (around[side] < 0.0)) continue;
        // The values pass zero at this fraction of the way to the neighbour.
        Real crossing = value / (value - around[side]);
        cover = max(cover, saturated(2.0 - 2.0 * crossing));
    }
    return cover;
}

/// Draws the line of zeros over a colour, in black or white, whichever stands out more.
PURE Real3 withZeroLine(Real3 colour, Real cover) {
    return mix(colour, Real3(colour.x + colour.y + colour.z > 1.2 ? 0.0 : 1.0), cover);
}

// ---- Channel composites ----

/// Adds a channel's light to a sum that starts as clearPixel(). The first mark replaces the sum and makes it
/// opaque, after which further channels change nothing.
PURE Pixel addChannel(IN(SliceSettings) settings, Pixel sum, IN(ChannelDisplay) display, float value) {
    if (sum.alpha > 0.0) return sum;
    Pixel mark = markOf(settings, display.range, vec4(value), 1);
    if (mark.alpha > 0.0) return mark;
    sum.colour +=
        display.colour * (afterGamma(settings.curve, texelFractionIn(display.range, value)) / 255.0);
    return sum;
}

/// The colour of a composite, once addChannel has summed all its channels.
PURE Pixel compositePixel(Pixel sum) {
    return sum.alpha > 0.0 ? sum : Pixel(colourLight, sum.colour, 1.0);
}

// ---- Layers ----

/// Whether all four neighbours have a label's value. Bits are compared, because a neighbour may be NaN.
PURE bool isSurrounded(float value, vec4 around) {
    for (int side = 0; side < 4; ++side)
        if (floatBitsToUint(around[side]) != floatBitsToUint(value)) return false;
    return true;
}

/// Colours a layer's value, before its opacity is applied. `around` has the four values at a distance of
/// `settings.outline` pixels, and is read only if that distance is not 0.
PURE Pixel layerPixel(IN(LayerSettings) settings, float value, vec4 around) {
    if (isNan(value)) return clearPixel();
    if (!settings.isLabels) {
        if (settings.hidesLow && value <= settings.range.low) return clearPixel();
        return mappedPixel(texelFractionIn(settings.range, value));
    }
    if (value == 0.0) return clearPixel();
    if (settings.outline > 0 && isSurrounded(value, around)) return clearPixel();
    return opaquePixel(settings.ofAll.isOn ? settings.ofAll.colour : labelColour(value));
}

// ---- Paths ----

/// Colours a point of a streamline or of a particle's tail. `away` is its distance as PathLook defines it,
/// and `strength` runs from 0 at the end of a tail to 1 at the particle.
PURE Pixel pathPixel(IN(PathSettings) settings, Real away, Real speed, Real strength) {
    Real opacity = settings.opacity * strength;
    if (!settings.inVolume) return Pixel(noIndex, Real3(1.0), opacity * max(1.0 - away * away, 0.0));
    // The darkest quarter of the colour map is left out.
    int index = 64 + int(191.0 * saturated(speed / settings.typicalSpeed));
    return Pixel(index, Real3(0.0), opacity * (0.7 - 0.4 * clamp(away, -0.75, 1.0)));
}

/// The fraction of a line's light that the volumes in front of it hide. `depths` is a pixel of RayOutput::Depths,
/// and `z` the line's place in the eye's space.
PURE Real hiddenAt(vec4 depths, Real z) {
    // A line that lies on a surface is in front of it.
    Real behind = z - 1.0;
    Real toHalf = saturated((behind - depths.x) / max(Real(depths.y - depths.x), 0.01));
    Real toAll = saturated((behind - depths.y) / max(Real(depths.z - depths.y), 0.01));
    return min((toHalf + toAll) / 2.0, Real(depths.w));
}

#undef PURE
#undef IN
