#version 330 core

// Widens each line into a strip, since a core profile need not draw lines of more than one pixel.

layout(lines) in;
layout(triangle_strip, max_vertices = 4) out;

uniform vec2 paneSize;
uniform float lineWidth;  // In pixels.

in Look {
    float away;
    float speed;
    float strength;
} ends[];

out float away;
out float speed;
out float strength;
noperspective out float fromMiddle;  // In pixels.

void main() {
    vec4 from = gl_in[0].gl_Position;
    vec4 to = gl_in[1].gl_Position;
    if (min(ends[0].speed, ends[1].speed) < 0.0 || min(from.w, to.w) <= 0.0) return;
    vec2 along = (to.xy / to.w - from.xy / from.w) * paneSize;
    if (along == vec2(0.0)) return;

    // The strip reaches half a pixel beyond the line, where the fragment shader fades it out.
    float reach = lineWidth / 2.0 + 0.5;
    vec2 across = normalize(vec2(-along.y, along.x)) * reach * 2.0 / paneSize;
    for (int corner = 0; corner < 4; ++corner) {
        int end = corner / 2;
        float side = corner % 2 == 0 ? -1.0 : 1.0;
        vec4 position = end == 0 ? from : to;
        away = ends[end].away;
        speed = ends[end].speed;
        strength = ends[end].strength;
        fromMiddle = side * reach;
        gl_Position = position + vec4(side * across * position.w, 0.0, 0.0);
        EmitVertex();
    }
}
