#include "core/scene/slices/PaneAxes.h"
#include "core/scene/items/Space.h"

#include <algorithm>
#include <cmath>

namespace texelscope {
namespace {

/// The index axis that runs most nearly along each world axis. No axis is taken twice, even at 45°.
std::array<int, 3> axesAlongWorld(const Geometry& geometry) {
    return axesUnder({.axes = geometry.direction});
}

}  // namespace

PaneAxes::PaneAxes(const Item& item, int normalAxis) : normal(normalAxis) {
    const Geometry& geometry = item.dataset->geometry;
    const std::array<int, 3> along = axesAlongWorld(geometry);
    worldNormal = static_cast<int>(std::ranges::find(along, normalAxis) - along.begin());
    const int worldAcross = worldNormal == 0 ? 1 : 0;
    const int worldDown = worldNormal == 2 ? 1 : 2;
    across = along.at(worldAcross);
    down = along.at(worldDown);
    const bool growsUp = worldDown == 2 ? geometry.oriented || geometry.zUp : geometry.yUp;
    const bool growsLeft = geometry.oriented && item.neurological && worldAcross == 0;
    acrossSign = (geometry.direction[across][worldAcross] < 0) != growsLeft ? -1 : 1;
    downSign = (geometry.direction[down][worldDown] < 0) != growsUp ? -1 : 1;
    const double cosine = geometry.direction[across].dot(geometry.direction[down]) * acrossSign * downSign;
    if (std::abs(cosine) > 1e-3 && std::abs(cosine) < 0.99) skew = cosine / std::sqrt(1 - (cosine * cosine));
}

std::array<int, 3> PaneAxes::paneOrder(const Geometry& geometry) {
    const std::array<int, 3> along = axesAlongWorld(geometry);
    return {along[2], along[1], along[0]};
}

std::array<int, 3> PaneAxes::paneOrder(const Item& item) {
    std::array order = paneOrder(item.dataset->geometry);
    // A scan of a few slices is best seen as it was taken.
    if (const Index3& size = item.fullSize(); 4 * size.z <= std::min(size.x, size.y))
        std::ranges::stable_partition(order, [](int axis) { return axis == 2; });
    return order;
}

int PaneAxes::mainAxisOf(const Item& item) {
    const int sole = item.isVolume() ? item.view.framing.soleAxis.value_or(volumePane) : 2;
    return sole != volumePane ? sole : paneOrder(item).front();
}

double aspectOf(const Item& item, const PaneAxes& axes) {
    // A 1D image is stretched vertically, because a single row would be a hairline.
    if (dimensionsOf(item.fullSize()) == 1 && axes.across == 0)
        return std::max(static_cast<double>(item.fullSize().x) / 8, 1.0);
    const Real3 spacing = evenGeometry(*item.dataset).spacing;
    return spacing[axes.down] / spacing[axes.across] * std::hypot(1, axes.skew) *
           stretchOf(*item.dataset, axes.across, axes.down);
}

std::vector<int> panesOf(const Item& item) {
    const std::array order = PaneAxes::paneOrder(item);
    const std::optional<int> sole =
        item.showsSlices() ? item.view.framing.soleAxis : PaneAxes::mainAxisOf(item);
    return sole ? std::vector{*sole} : std::vector{order[0], order[1], order[2], volumePane};
}

}  // namespace texelscope
