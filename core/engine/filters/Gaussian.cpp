#include "core/engine/filters/Filters.h"

#include <numeric>

namespace texelscope {
namespace {

constexpr std::size_t sigmaParameter = 0;
constexpr std::size_t borderParameter = 1;
constexpr std::size_t fillParameter = 2;

/// SciPy's, with truncate = 4.
int radiusFor(double sigma) {
    return static_cast<int>(std::lround(4 * sigma));
}

std::vector<float> gaussianWeights(double sigma) {
    const int radius = radiusFor(sigma);
    if (radius == 0) return {1};
    std::vector<double> curve;
    for (int tap = -radius; tap <= radius; ++tap)
        curve.push_back(std::exp(-0.5 * tap * tap / (sigma * sigma)));
    const double sum = std::reduce(curve.begin(), curve.end());
    std::vector<float> weights(curve.size());
    std::ranges::transform(curve, weights.begin(),
                           [&](double height) { return static_cast<float>(height / sum); });
    return weights;
}

Separable gaussianKernel(const Arguments& arguments, const Index3& size) {
    Separable kernel{.border = static_cast<Address>(std::get<std::size_t>(arguments[borderParameter])),
                     .fill = static_cast<float>(std::get<double>(arguments[fillParameter]))};
    for (int axis = 0; axis < 3; ++axis)
        kernel.weights[axis] =
            gaussianWeights(size[axis] > 1 ? std::get<Real3>(arguments[sigmaParameter])[axis] : 0);
    return kernel;
}

}  // namespace

Filter gaussianFilter() {
    return {
        .name = "gaussian",
        .title = "Gaussian",
        .summary = "Blurs with a Gaussian, cut off at 4 sigma",
        .parameters = {{.key = "sigma",
                        .label = "Sigma",
                        .help = "The standard deviation, in texels",
                        .initial = Real3{2, 2, 2},
                        .allowed = {0, 128},
                        .usual = ValueRange{0, 10}},
                       {.key = "border",
                        .label = "Border",
                        .help = "What lies beyond the edges",
                        .initial = std::size_t{0},
                        .choices = addressNames},
                       {.key = "fill",
                        .label = "Fill",
                        .help = "The value beyond the edges, with border=border",
                        .initial = 0.0,
                        .allowed = {-1e38, 1e38},
                        .onlyAfter = std::pair(borderParameter, static_cast<std::size_t>(Address::Border))}},
        .describe =
            [](const Arguments&, Dataset& dataset) {
                dataset.layout.image.type = ScalarType::Float32;
                dataset.rescale = {};
                dataset.encoding = {.linearLight = dataset.encoding.linearLight,
                                    .premultiplied = dataset.encoding.premultiplied};
            },
        .inputFor = [](const Arguments& arguments, const Index3& size,
                       const Region& region) { return gaussianKernel(arguments, size).reach(region, size); },
        .cost =
            [](const Arguments& arguments) {
                const auto [x, y, z] = std::get<Real3>(arguments[sigmaParameter]);
                return std::int64_t{1} + ((radiusFor(x) + radiusFor(y) + radiusFor(z)) / 40);
            },
        .run =
            [](const Arguments& arguments, Backend& backend, std::span<const Operand> in,
               const Region& region, Storage& out, const Task& task) {
                return backend.convolve(in.front(), gaussianKernel(arguments, out.shape().size), region, out,
                                        task);
            },
    };
}

}  // namespace texelscope
