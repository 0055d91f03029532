#version 330 core

#include "Colouring.glsl"

uniform PathSettings settings;
uniform sampler2D colourMap;
uniform float lineWidth;

// The depths of the 3D view, of which the first `depthsSize` pixels cover the pane.
uniform bool hasDepths;
uniform sampler2D depths;
uniform vec2 depthsSize;
uniform vec2 paneSize;
uniform float volumeRadius;  // The eye's z at which `away` is 1.

in float away;
in float speed;
in float strength;
noperspective in float fromMiddle;

out vec4 colour;

void main() {
    Pixel shaded = pathPixel(settings, away, speed, strength);
    float covered = clamp(lineWidth / 2.0 + 0.5 - abs(fromMiddle), 0.0, 1.0);
    if (hasDepths) {
        vec2 place = vec2(gl_FragCoord.x, paneSize.y - gl_FragCoord.y) * depthsSize / paneSize;
        covered *= 1.0 - hiddenAt(texelFetch(depths, ivec2(place), 0), away * volumeRadius);
    }
    colour = vec4(colourOf(shaded, colourMap), shaded.alpha * covered);
}
