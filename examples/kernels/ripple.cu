// Moves each texel along a wave. It shows sampling between texels.

PARAMETER(amplitude, 4, 0, 20);
PARAMETER(wavelength, 40, 4, 200);

__device__ float texel(int3 at, const Sampler& image) {
    const float shift = amplitude * sinpif(2 * static_cast<float>(at.y) / wavelength);
    return image.linear(static_cast<float>(at.x) + shift, static_cast<float>(at.y), static_cast<float>(at.z));
}
