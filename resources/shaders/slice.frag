#version 330 core

#include "Colouring.glsl"

// Where a pixel's values come from: a flat texture and a second level to blend in, or a cube.
uniform sampler2D values;
uniform sampler2D coarser;
uniform float blend;
uniform bool isPanorama;
uniform bool isFlatPanorama;  // `values` is a map of latitude and longitude.
uniform bool interpolatesMap;
uniform samplerCube cube;
uniform float cubeLevel;
uniform mat3 panoramaCamera;  // From a pixel to its direction.
uniform float paneHeight;
uniform uint absentBits;  // The bits of a pixel that is outside the image.

uniform SliceSettings settings;
uniform sampler2D colourMap;
uniform float checkSize;
// A layer keeps its alpha, and is blended with what is under it. The lowest image fades to black.
uniform bool isLayer;
uniform float opacity;
uniform bool hasZeroLines;
uniform ivec4 drawn;  // The first and the last pixel that have values.

// A composite's channels, of which the second four are in the second texture.
uniform int channelDisplayCount;
uniform ChannelDisplay channelDisplays[8];

out vec4 colour;

// The map fills only the part of its texture that is `drawn`, so a sampler could not wrap around it.
vec4 mapTexel(ivec2 texel) {
    return texelFetch(values, ivec2((texel.x + drawn.z + 1) % (drawn.z + 1), clamp(texel.y, 0, drawn.w)), 0);
}

// `latitudeLongitudeOf` gives the same fractions on the host.
vec4 valuesTowards(vec3 direction) {
    vec2 angles = vec2(atan(direction.x, direction.z) / 2.0, -atan(direction.y, length(direction.xz)));
    vec2 position = (0.5 + angles / radians(180.0)) * vec2(drawn.zw + 1);
    if (!interpolatesMap) return mapTexel(ivec2(position));
    ivec2 low = ivec2(floor(position - 0.5));
    vec2 part = fract(position - 0.5);
    return mix(mix(mapTexel(low), mapTexel(low + ivec2(1, 0)), part.x),
               mix(mapTexel(low + ivec2(0, 1)), mapTexel(low + 1), part.x), part.y);
}

vec4 valuesAt(vec2 pixel) {
    if (isFlatPanorama) return valuesTowards(panoramaCamera * vec3(pixel, 1.0));
    if (isPanorama) return textureLod(cube, panoramaCamera * vec3(pixel, 1.0), cubeLevel);
    vec4 finer = texelFetch(values, ivec2(pixel), 0);
    return blend == 0.0 ? finer : (1.0 - blend) * finer + blend * texelFetch(coarser, ivec2(pixel), 0);
}

Pixel shade(vec2 pixel, float background) {
    vec4 first = valuesAt(pixel);
    if (channelDisplayCount == 0) return slicePixel(settings, first, background);

    vec4 second = channelDisplayCount > 4 ? texelFetch(coarser, ivec2(pixel), 0) : vec4(0.0);
    Pixel sum = clearPixel();
    for (int index = 0; index < channelDisplayCount; ++index)
        sum = addChannel(settings, sum, channelDisplays[index], index < 4 ? first[index] : second[index - 4]);
    return compositePixel(sum);
}

float valueAt(vec2 pixel) {
    return valuesAt(clamp(pixel, vec2(drawn.xy), vec2(drawn.zw))).x;
}

void main() {
    vec2 pixel = vec2(gl_FragCoord.x, paneHeight - gl_FragCoord.y);
    if (!isPanorama && floatBitsToUint(texelFetch(values, ivec2(pixel), 0).r) == absentBits) discard;
    ivec2 square = ivec2(pixel / checkSize);
    float background = isLayer ? noBackground : checkerboardGrey(square.x, square.y);
    Pixel shaded = tonedPixel(settings, shade(pixel, background), background);
    vec3 own = colourOf(shaded, colourMap);
    if (hasZeroLines) {
        vec2 right = vec2(1.0, 0.0);
        vec4 around = vec4(valueAt(pixel + right), valueAt(pixel - right), valueAt(pixel + right.yx), valueAt(pixel - right.yx));
        own = withZeroLine(own, zeroLineCover(valueAt(pixel), around));
    }
    float weight = opacity * shaded.alpha;
    colour = vec4(weight * own, isLayer ? weight : 1.0);
}
