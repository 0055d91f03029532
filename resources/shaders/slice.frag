#version 330 core

// core/view/looks/Shading.cpp does the same on the host.

// Where a pixel's values come from: a flat texture and a second level to blend in, or a cube.
uniform sampler2D values;
uniform sampler2D coarser;
uniform float blend;
uniform bool isPanorama;
uniform samplerCube cube;
uniform float cubeLevel;
uniform mat3 gaze;  // From a pixel to its direction.
uniform float paneHeight;
uniform uint absentBits;  // Those of a pixel that is outside the image.

uniform sampler2D colourMap;
uniform float low;
uniform float width;
uniform float gamma;
uniform bool encodesSrgb;
uniform int lanes;  // 1 for a single channel, or else 4.
uniform bool largestOnly;  // The lane that is furthest from zero goes through the colour map.
uniform float opaque;  // The alpha that covers fully, or 0 if alpha is ignored.
uniform bool premultiplied;
uniform mat3 toScreen;  // From the file's primaries to the screen's.
uniform float checkSize;

// A composite's channels, of which the second four are in the second texture.
uniform int stains;
uniform vec3 stainColours[8];
uniform vec2 stainRanges[8];  // The low end, and the width.

// A mark whose alpha is 0 is switched off.
uniform vec4 nanMark;
uniform vec4 plusInfinityMark;
uniform vec4 minusInfinityMark;
uniform vec4 negativeMark;
uniform vec4 aboveMark;
uniform vec4 belowMark;

out vec4 colour;

// Drivers may assume that NaN never occurs, so these look at the bits.
bvec4 isNan(vec4 value) {
    return greaterThan(floatBitsToUint(value) & 0x7fffffffu, uvec4(0x7f800000u));
}

bool anyHas(vec4 value, uint bits) {
    return any(equal(floatBitsToUint(value), uvec4(bits)));
}

vec4 valuesAt(vec2 pixel) {
    if (isPanorama) return textureLod(cube, gaze * vec3(pixel, 1.0), cubeLevel);
    vec4 finer = texelFetch(values, ivec2(pixel), 0);
    return blend == 0.0 ? finer : (1.0 - blend) * finer + blend * texelFetch(coarser, ivec2(pixel), 0);
}

vec3 encoded(vec3 light) {
    if (!encodesSrgb) return light;
    return mix(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, 12.92 * light, lessThanEqual(light, vec3(0.0031308)));
}

float largestOf(vec4 value) {
    float highest = max(max(value.r, value.g), max(value.b, value.a));
    float lowest = min(min(value.r, value.g), min(value.b, value.a));
    return highest >= -lowest ? highest : lowest;
}

vec4 markOfNonFinite(vec4 value) {
    if (any(isNan(value))) return nanMark;
    if (anyHas(value, 0x7f800000u)) return plusInfinityMark;
    return anyHas(value, 0xff800000u) ? minusInfinityMark : vec4(0.0);
}

vec4 markOfRange(vec3 value, float from, float reach) {
    if (negativeMark.a > 0.0 && any(lessThan(value, vec3(0.0)))) return negativeMark;
    if (any(greaterThan(value - from, vec3(reach)))) return aboveMark;
    return any(lessThan(value, vec3(from))) ? belowMark : vec4(0.0);
}

vec4 madeFinite(vec4 value) {
    return clamp(mix(value, vec4(0.0), isNan(value)), -3e38, 3e38);
}

vec3 levelOf(vec3 value, float from, float reach) {
    vec3 level = clamp((value - from) / reach, 0.0, 1.0);
    return gamma == 1.0 ? level : pow(level, vec3(1.0 / gamma));
}

vec3 blendStains(vec4 first, vec2 pixel) {
    vec4 second = stains > 4 ? texelFetch(coarser, ivec2(pixel), 0) : vec4(0.0);
    vec3 sum = vec3(0.0);
    for (int stain = 0; stain < stains; ++stain) {
        vec4 value = vec4(stain < 4 ? first[stain] : second[stain - 4]);
        vec2 range = stainRanges[stain];
        vec4 mark = markOfNonFinite(value);
        if (mark.a == 0.0) mark = markOfRange(value.rgb, range.x, range.y);
        if (mark.a > 0.0) return mark.rgb;
        sum += stainColours[stain] * levelOf(madeFinite(value).rgb, range.x, range.y);
    }
    return encoded(min(sum, 1.0));
}

vec3 shade(vec4 value, vec2 pixel) {
    if (stains > 0) return blendStains(value, pixel);
    vec4 mark = markOfNonFinite(value);
    if (mark.a > 0.0) return mark.rgb;
    value = madeFinite(value);
    if (lanes == 1) value = vec4(value.r);
    if (largestOnly) value = vec4(largestOf(value));

    mark = markOfRange(value.rgb, low, width);
    if (mark.a > 0.0) return mark.rgb;
    vec3 level = levelOf(toScreen == mat3(1.0) ? value.rgb : toScreen * clamp(value.rgb, -1e37, 1e37), low, width);
    if (lanes == 1 || largestOnly) return texelFetch(colourMap, ivec2(min(int(encoded(level).r * 256.0), 255), 0), 0).rgb;
    if (opaque == 0.0) return encoded(level);

    vec2 square = floor(pixel / checkSize);
    float behind = 0.3 + 0.12 * mod(square.x + square.y, 2.0);
    if (encodesSrgb) behind = pow((behind + 0.055) / 1.055, 2.4);
    float alpha = clamp(value.a / opaque, 0.0, 1.0);
    return encoded(min((premultiplied ? level : alpha * level) + (1.0 - alpha) * behind, 1.0));
}

void main() {
    vec2 pixel = vec2(gl_FragCoord.x, paneHeight - gl_FragCoord.y);
    if (!isPanorama && floatBitsToUint(texelFetch(values, ivec2(pixel), 0).r) == absentBits) discard;
    colour = vec4(shade(valuesAt(pixel), pixel), 1.0);
}
