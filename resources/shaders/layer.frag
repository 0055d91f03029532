#version 330 core

#include "Colouring.glsl"

uniform sampler2D values;
uniform float paneHeight;
uniform ivec4 drawn;  // The first and the last pixel that have values.

uniform LayerSettings settings;
uniform sampler2D colourMap;
uniform float opacity;

out vec4 colour;  // Multiplied by its alpha.

float valueAt(ivec2 pixel) {
    return texelFetch(values, clamp(pixel, drawn.xy, drawn.zw), 0).r;
}

vec4 valuesAround(ivec2 pixel) {
    if (settings.outline == 0) return vec4(0.0);
    ivec2 right = ivec2(settings.outline, 0);
    return vec4(valueAt(pixel + right), valueAt(pixel - right), valueAt(pixel + right.yx), valueAt(pixel - right.yx));
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.x, paneHeight - gl_FragCoord.y);
    Pixel shaded = layerPixel(settings, valueAt(pixel), valuesAround(pixel));
    if (shaded.alpha == 0.0) discard;
    colour = opacity * vec4(colourOf(shaded, colourMap), 1.0);
}
