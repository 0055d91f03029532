#version 330 core

uniform sampler2D values;
uniform sampler2D colourMap;
uniform vec2 topLeft;  // Of the slice, in window coordinates.
uniform float low;
uniform float width;
uniform float gamma;
uniform bool composite;
uniform float opaque;  // The alpha that covers fully, or 0 if there is no alpha.
uniform float checkSize;
uniform vec3 nanColour;
uniform vec3 plusInfinityColour;
uniform vec3 minusInfinityColour;

out vec4 colour;

// Drivers may assume that NaN never occurs, so this looks at the bits.
bool anyNan(vec4 value) {
    return any(greaterThan(floatBitsToUint(value) & 0x7fffffffu, uvec4(0x7f800000u)));
}

bool anyHas(vec4 value, uint bits) {
    return any(equal(floatBitsToUint(value), uvec4(bits)));
}

vec3 shade(vec4 value, vec2 pixel) {
    if (anyNan(value)) return nanColour;
    if (anyHas(value, 0x7f800000u)) return plusInfinityColour;
    if (anyHas(value, 0xff800000u)) return minusInfinityColour;

    vec3 level = clamp((value.rgb - low) / width, 0.0, 1.0);
    if (gamma != 1.0) level = pow(level, vec3(1.0 / gamma));
    if (!composite) return texelFetch(colourMap, ivec2(min(int(level.r * 256.0), 255), 0), 0).rgb;
    if (opaque == 0.0) return level;
    vec2 square = floor(pixel / checkSize);
    return mix(vec3(0.3 + 0.12 * mod(square.x + square.y, 2.0)), level, clamp(value.a / opaque, 0.0, 1.0));
}

void main() {
    vec2 pixel = vec2(gl_FragCoord.x - topLeft.x, topLeft.y - gl_FragCoord.y);
    colour = vec4(shade(texelFetch(values, ivec2(pixel), 0), pixel), 1.0);
}
