#version 330 core

// core/view/looks/Shading.cpp does the same on the host.

uniform sampler2D values;
uniform sampler2D colourMap;
uniform float paneHeight;
uniform ivec4 drawn;  // The first and the last pixel that have values.

uniform float opacity;
uniform float low;
uniform float width;
uniform bool hidesLow;
uniform bool isLabels;
uniform int outline;  // Its width, or 0 for labels that are filled.

out vec4 colour;  // Multiplied by its alpha.

uint bitsAt(ivec2 pixel) {
    return floatBitsToUint(texelFetch(values, clamp(pixel, drawn.xy, drawn.zw), 0).r);
}

bool isInside(ivec2 pixel, uint bits) {
    return bitsAt(pixel + ivec2(outline, 0)) == bits && bitsAt(pixel - ivec2(outline, 0)) == bits &&
           bitsAt(pixel + ivec2(0, outline)) == bits && bitsAt(pixel - ivec2(0, outline)) == bits;
}

vec3 labelColour(uint label) {
    float hue = float((label - 1u) * 2654435769u >> 8u) / 16777216.0;
    vec3 pure = clamp(abs(mod(6.0 * hue + vec3(0.0, 4.0, 2.0), 6.0) - 3.0) - 1.0, 0.0, 1.0);
    return mix(vec3(1.0), pure, label % 3u == 0u ? 0.6 : 0.85);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.x, paneHeight - gl_FragCoord.y);
    uint bits = bitsAt(pixel);
    float value = uintBitsToFloat(bits);
    if ((bits & 0x7fffffffu) > 0x7f800000u) discard;
    if (isLabels ? value == 0.0 || (outline > 0 && isInside(pixel, bits)) : hidesLow && value <= low) discard;
    int cell = int(clamp((value - low) / width * 256.0, 0.0, 255.0));
    colour = opacity * vec4(isLabels ? labelColour(uint(min(abs(value), 4e9))) : texelFetch(colourMap, ivec2(cell, 0), 0).rgb, 1.0);
}
