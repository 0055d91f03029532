#version 330 core

// ui/pictures/Picture.cpp does the same on the host.

layout(location = 0) in vec4 vertex;  // A position in texels, and the speed there, which is negative for no line.

uniform mat4 toPixels;  // Its z is how far away the position is, as PathLook counts that.
uniform vec2 paneSize;
uniform bool hasTails;

out float away;
out float speed;
out float strength;

void main() {
    vec4 seen = toPixels * vec4(vertex.xyz, 1.0);
    away = seen.z;
    speed = vertex.w;
    strength = hasTails ? float(gl_VertexID % 2) : 1.0;
    gl_Position = speed < 0.0 ? vec4(2.0, 2.0, 2.0, 1.0)
                              : vec4((2.0 * seen.xy / paneSize - seen.w) * vec2(1.0, -1.0), 0.0, seen.w);
}
