// Diffusion with a time step that is too long in one patch, so that it turns to NaN there.

#include <cmath>
#include <vector>

namespace {

constexpr int width = 192;
constexpr int height = 128;

void advance(std::vector<float>& heat) {
    const std::vector<float> old = heat;
    for (int y = 1; y < height - 1; ++y)
        for (int x = 1; x < width - 1; ++x) {
            const int at = (y * width) + x;
            const float rate = std::abs(x - 130) < 12 && std::abs(y - 50) < 12 ? 0.9F : 0.2F;
            heat[at] +=
                rate * (old[at - 1] + old[at + 1] + old[at - width] + old[at + width] - (4 * old[at]));
        }
}

}  // namespace

int main() {
    std::vector<float> heat;
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x)
            heat.push_back(
                std::exp(static_cast<float>(((x - 60) * (x - 60)) + ((y - 64) * (y - 64))) / -900));
    for (int step = 0; step < 80; ++step) advance(heat);
}
