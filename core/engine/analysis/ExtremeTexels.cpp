#include "core/engine/analysis/ExtremeTexels.h"
#include "core/data/VisitScalar.h"
#include "core/engine/Provider.h"
#include "core/engine/graph/Graph.h"
#include "core/engine/sampling/ExactTexels.h"
#include "core/engine/steps/Filters.h"
#include <queue>

namespace texelscope {
namespace {

struct Suspect {
    /// The order of a list, in which the furthest comes first, and of equal ones the first in storage.
    bool operator<(const Suspect& other) const {
        return std::tie(other.distance, index) < std::tie(distance, other.index);
    }

    float distance;
    /// The scalar's index in its image.
    std::int64_t index;
};

/// The largest scalars of an image of float32 that are above 0, in order.
std::vector<Suspect> largestScalarsOf(DeviceContext& context, const ImageRequest& distances,
                                      std::size_t count, const Task& task) {
    const ImageShape shape = distances.shape();
    std::priority_queue<Suspect> kept;
    std::int64_t index = 0;
    task.forEach(splitIntoSlabs(shape.region(), (1 << 22) / shape.channels), [&](const Region& slab) {
        const HostBuffer values = context.provider().region(distances, slab, task.quietly());
        for (std::int64_t scalar = 0; scalar < slab.texels() * shape.channels; ++scalar, ++index) {
            const auto distance = loadScalar<float>(values.data(), scalar);
            if (distance <= (kept.size() < count ? 0 : kept.top().distance)) continue;
            kept.push({std::isnan(distance) ? HUGE_VALF : distance, index});
            if (kept.size() > count) kept.pop();
        }
    });
    std::vector<Suspect> sorted(kept.size());
    for (; !kept.empty(); kept.pop()) sorted[kept.size() - 1] = kept.top();
    return sorted;
}

}  // namespace

std::vector<ExtremeTexel> extremeTexelsOf(DeviceContext& context, const ImageRequest& image,
                                          const SharedNode& reference, const std::vector<int>& channels,
                                          std::size_t count, const Task& task) {
    const SharedNode own = channelsOf(image.node, channels);
    const SharedNode expected =
        reference ? channelsOf(reference, channels) : applyStep(Step::parse("median:size=3"), own);
    SharedNode distance = errorOf(own, expected, DifferenceKind::Absolute);
    // The median of a box with a NaN in it says nothing of the other texels, so only the NaN itself is
    // listed.
    if (!reference)
        distance = applyStep(Step::parse("calc:expr=where(isnan(own), own, where(isnan(v), 0, v))"), distance,
                             {{"own", own}});
    const ImageRequest distances = image.imageOf(asFloat32(distance));
    const Index3 size = image.shape().size;
    // A listed texel hides up to 5 × 5 others in a picture.
    const std::size_t suspects = 25 * channels.size() * count;
    std::vector<ExtremeTexel> listed;
    for (const Suspect& suspect : largestScalarsOf(context, distances, suspects, task)) {
        const auto [offset, lane] = std::div(suspect.index, std::ssize(channels));
        const Index3 texel{offset % size.x, offset / size.x % size.y, offset / size.x / size.y};
        const Region around{texel - Index3{2, 2, 2}, texel + Index3{3, 3, 3}};
        if (listed.size() == count) break;
        if (std::ranges::any_of(listed, [&](const ExtremeTexel& further) {
                return around.contains(Region::texel(further.place.texel));
            }))
            continue;
        const auto valueOf = [&](const SharedNode& node, int channel) {
            return toDouble(
                valuesAt(context, image.imageOf(node), channel, std::array{texel.as<int>()}, task.quietly())
                    .front());
        };
        const int channel = channels[lane];
        listed.push_back(
            {{image.subresource, texel, channel},
             valueOf(image.node, channel),
             reference ? valueOf(reference, channel) : valueOf(expected, static_cast<int>(lane))});
    }
    context.forget([&](const ImageRequest& held) {
        return held.node == own || held.node == expected || held.node == distances.node;
    });
    return listed;
}

}  // namespace texelscope
