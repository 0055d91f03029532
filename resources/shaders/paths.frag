#version 330 core

#include "Colouring.glsl"

uniform PathSettings settings;
uniform sampler2D colourMap;
uniform float lineWidth;

in float away;
in float speed;
in float strength;
noperspective in float fromMiddle;

out vec4 colour;

void main() {
    Pixel shaded = pathPixel(settings, away, speed, strength);
    float covered = clamp(lineWidth / 2.0 + 0.5 - abs(fromMiddle), 0.0, 1.0);
    colour = vec4(colourOf(shaded, colourMap), shaded.alpha * covered);
}
