#version 330 core

// drawLines in core/view/pictures/Picture.cpp places the same lines on the host.

layout(location = 0) in vec4 vertex;  // A position in texels, and the speed there, which is negative for no line.

uniform mat4 toPixels;  // Its z is how far away the position is, as PathLook counts that.
uniform vec2 paneSize;
uniform bool hasTails;

out Look {
    float away;
    float speed;
    float strength;
} look;

void main() {
    vec4 seen = toPixels * vec4(vertex.xyz, 1.0);
    look.away = seen.z;
    look.speed = vertex.w;
    look.strength = hasTails ? float(gl_VertexID % 2) : 1.0;
    gl_Position = vec4((2.0 * seen.xy / paneSize - seen.w) * vec2(1.0, -1.0), 0.0, seen.w);
}
