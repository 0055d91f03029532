#include "core/engine/analysis/Similarity.h"

#include <array>
#include <cmath>

namespace texelscope {
namespace {

/// The terms that SSIM sums: a, b, a², b² and ab.
using Products = std::array<double, 5>;

/// Each entry becomes the sum of the window that starts at it. Those too near the end are left as they are.
void sumWindows(std::vector<Products>& cells, std::int64_t stride) {
    for (std::int64_t index = 0; index + (2 * stride * similarityRadius) < std::ssize(cells); ++index) {
        Products sum = cells[index];
        for (int tap = 1; tap <= 2 * similarityRadius; ++tap)
            for (std::size_t term = 0; term < sum.size(); ++term)
                sum[term] += cells[index + (tap * stride)][term];
        cells[index] = sum;
    }
}

double similarityOf(const Products& sums, double count, double peak) {
    const double a = sums[0] / count;
    const double b = sums[1] / count;
    const double unbiased = count / (count - 1);
    const double variances = unbiased * (((sums[2] + sums[3]) / count) - (a * a) - (b * b));
    const double covariance = unbiased * ((sums[4] / count) - (a * b));
    const double c1 = 1e-4 * peak * peak;
    const double c2 = 9e-4 * peak * peak;
    return ((2 * a * b) + c1) * ((2 * covariance) + c2) / (((a * a) + (b * b) + c1) * (variances + c2));
}

template <class Visitor>
void forEachIn(const Region& region, const Visitor& visit) {
    for (Index3 at = region.begin; at.z < region.end.z; ++at.z)
        for (at.y = region.begin.y; at.y < region.end.y; ++at.y)
            for (at.x = region.begin.x; at.x < region.end.x; ++at.x) visit(at);
}

}  // namespace

SimilaritySum similarityOver(const RegionValues& one, const RegionValues& reference,
                             const ChannelPair& channels, const Region& tile, const Index3& size,
                             double peak) {
    Index3 radius;
    for (int axis = 0; axis < 3; ++axis) radius[axis] = size[axis] > 1 ? similarityRadius : 0;
    const Region centres = tile.intersected({radius, size - radius});
    if (centres.empty() || size.product() == 1) return {};
    const Region reach{centres.begin - radius, centres.end + radius};
    const auto count = static_cast<double>(((radius * 2) + Index3{1, 1, 1}).product());

    SimilaritySum total;
    std::vector<Products> cells(reach.texels());
    forEachIn(reach, [&](const Index3& at) {
        const double a = one.values[one.indexOf(at, channels.own)];
        const double b = reference.values[reference.indexOf(at, channels.reference)];
        cells[reach.offsetOf(at)] = {a, b, a * a, b * b, a * b};
    });
    const Index3 strides{1, reach.size().x, reach.size().x * reach.size().y};
    for (int axis = 0; axis < 3; ++axis)
        if (radius[axis] > 0) sumWindows(cells, strides[axis]);
    forEachIn(centres, [&](const Index3& at) {
        const double similarity = similarityOf(cells[reach.offsetOf(at - radius)], count, peak);
        if (!std::isfinite(similarity)) return;
        total.sum += similarity;
        ++total.windows;
    });
    return total;
}

}  // namespace texelscope
