#version 330 core

uniform sampler2D colourMap;
uniform bool inVolume;
uniform float typicalSpeed;
uniform float opacity;
uniform float lineWidth;

in float away;
in float speed;
in float strength;
noperspective in float fromMiddle;

out vec4 colour;

void main() {
    float alpha = opacity * strength * (inVolume ? 0.7 - 0.4 * clamp(away, -0.75, 1.0) : max(1.0 - away * away, 0.0));
    float covered = clamp(lineWidth / 2.0 + 0.5 - abs(fromMiddle), 0.0, 1.0);
    int cell = 64 + int(191.0 * min(speed / typicalSpeed, 1.0));
    colour = vec4(inVolume ? texelFetch(colourMap, ivec2(cell, 0), 0).rgb : vec3(1.0), alpha * covered);
}
