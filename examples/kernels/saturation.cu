// Fades a colour picture to grey, or makes it more vivid. It shows reading other channels.

PARAMETER(saturation, 0.3, 0, 3);

__device__ float texel(int3 at, const Sampler& image) {
    if (image.channels < 3 || image.channel > 2) return image(at);
    const auto channel = [&](int index) { return image(at.x, at.y, at.z, index); };
    const float grey = (0.2126F * channel(0)) + (0.7152F * channel(1)) + (0.0722F * channel(2));
    return grey + (saturation * (image(at) - grey));
}
