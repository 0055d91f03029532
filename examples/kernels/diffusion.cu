// One step of Perona and Malik's diffusion, which smooths within regions and not across their edges. Add it
// to the stack several times for more. It shows reading neighbours.

PARAMETER(edge, 60, 1, 500);
PARAMETER(rate, 0.15, 0, 0.16);

__device__ float texel(int3 at, const Sampler& image) {
    const float centre = image(at);
    const auto flow = [&](int x, int y, int z) {
        const float difference = image(at.x + x, at.y + y, at.z + z) - centre;
        return difference * expf(-(difference * difference) / (edge * edge));
    };
    return centre + (rate * (flow(-1, 0, 0) + flow(1, 0, 0) + flow(0, -1, 0) + flow(0, 1, 0) +
                             flow(0, 0, -1) + flow(0, 0, 1)));
}
