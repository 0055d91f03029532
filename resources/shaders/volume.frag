#version 330 core

uniform sampler2D picture;  // Its colours are multiplied by their alpha.
uniform vec2 pictureSize;  // The part of it that covers the pane.
uniform vec2 paneSize;

out vec4 colour;

void main() {
    vec2 place = vec2(gl_FragCoord.x, paneSize.y - gl_FragCoord.y) * pictureSize / paneSize;
    colour = texture(picture, clamp(place, vec2(0.5), pictureSize - 0.5) / vec2(textureSize(picture, 0)));
}
