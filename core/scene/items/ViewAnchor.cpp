#include "core/scene/items/ViewAnchor.h"

#include <algorithm>
#include <cmath>

#include "core/scene/items/Space.h"
#include "core/scene/slices/PaneAxes.h"

namespace texelscope {

namespace {

constexpr Real3 middleFraction{0.5, 0.5, 0.5};

/// The map from fractions of one view anchor to those of another in the same world.
Transform fractionsBetweenAnchors(const ViewAnchor& from, const ViewAnchor& to) {
    const double ratio = lengthRatio(from.unit.value_or(""), to.unit.value_or(""));
    if (from.toWorld == to.toWorld && ratio == 1) return {};
    return to.toWorld.inverted() * Transform::scaling({ratio, ratio, ratio}) * from.toWorld;
}

/// Whether a map is sound enough to take a camera through, as one from a damaged workspace may not be.
bool isModerate(const Transform& map) {
    constexpr double farthest = maxAxisLength;
    const auto isNear = [](const Transform& each) {
        return lengthOf(each.axes.x) + lengthOf(each.axes.y) + lengthOf(each.axes.z) + lengthOf(each.origin) <
               farthest;
    };
    return isNear(map) && isNear(map.inverted());
}

/// The camera that shows the same part of the world at the same size. `earlierAxes` has the earlier axis
/// along each of the item's.
Camera carriedCamera(const Item& item, int normal, Camera camera, const Index3& earlierSize,
                     const Transform& map, const std::array<int, 3>& earlierAxes) {
    const PaneAxes axes(item, normal);
    const Real3 size = item.fullSize().as<double>();
    const auto texelsPerEarlier = [&](int axis) {
        const int earlier = earlierAxes.at(axis);
        return std::abs(map.axes[earlier][axis]) * size[axis] / static_cast<double>(earlierSize[earlier]);
    };
    camera.pan *= Imath::V2d(texelsPerEarlier(axes.across), texelsPerEarlier(axes.down));
    if (!camera.zoom) return camera;
    *camera.zoom /= texelsPerEarlier(axes.across);
    const Real3 shift = (map(middleFraction) - middleFraction) * size;
    camera.pan += Imath::V2d(shift[axes.across] * axes.acrossSign, shift[axes.down] * axes.downSign);
    return camera;
}

/// A side of the box that was at the image's edge stays at the edge.
void carryCropBox(Rendering& rendering, const Rendering& earlier, const Transform& map) {
    const std::array<int, 3> earlierAxes = axesUnder(map);
    for (int axis = 0; axis < 3; ++axis) {
        const int from = earlierAxes.at(axis);
        const bool isFlipped = map.axes[from][axis] < 0;
        const auto sideAt = [&](double fraction) {
            if (fraction == 0 || fraction == 1) return isFlipped ? 1 - fraction : fraction;
            Real3 point = middleFraction;
            point[from] = fraction;
            return std::clamp(map(point)[axis], 0.0, 1.0);
        };
        const double low = sideAt((isFlipped ? earlier.cropHigh : earlier.cropLow)[from]);
        const double high = sideAt((isFlipped ? earlier.cropLow : earlier.cropHigh)[from]);
        rendering.cropLow[axis] = low < high ? low : 0;
        rendering.cropHigh[axis] = low < high ? high : 1;
    }
}

}  // namespace

ViewAnchor anchorOf(const Item& item) {
    const Index3 size = item.sizeAt(std::min(item.view.subresource.level, item.dataset->layout.levels - 1));
    const Real3 centre = item.grid.even(imagePointOf({}, item.view.framing.crosshair).position, size);
    const Geometry& stated = item.original->geometry;
    const Transform toWorld = worldOf(*item.dataset);
    return {toWorld, item.fullSize(), stated.spacingAssumed ? std::nullopt : std::optional(stated.unit),
            toWorld(centre / size.as<double>())};
}

void carryFraming(Item& item, const Framing& earlier, const ViewAnchor& anchor, const Transform& map) {
    Framing framing = earlier;
    const std::array<int, 3> earlierAxes = axesUnder(map);
    const Real3 centre = item.positionOf(map(anchor.toWorld.inverted()(anchor.crosshair)));
    for (int axis = 0; axis < 3; ++axis) {
        // The centre of a large texel may lie exactly between two small ones.
        const double texel = std::floor(centre[axis] + 1e-6);
        framing.crosshair[axis] =
            std::llround(std::fmin(std::fmax(texel, 0), static_cast<double>(item.size()[axis] - 1)));
        if (map == Transform() && anchor.size == item.fullSize()) continue;

        const int from = earlierAxes.at(axis);
        framing.offset[axis] = map.axes[from][axis] < 0 ? 1 - earlier.offset[from] : earlier.offset[from];
        framing.cameras[axis] =
            carriedCamera(item, axis, earlier.cameras[from], anchor.size, map, earlierAxes);
        const std::optional<Transform>& rotation = earlier.rotations.at(from);
        framing.rotations.at(axis) =
            rotation ? std::optional(map * *rotation * map.inverted()) : std::nullopt;
        if (earlier.soleAxis == from) framing.soleAxis = axis;
    }
    if (earlier.orbit.focus != Orbit().focus) framing.orbit.focus = map(earlier.orbit.focus);
    item.view.framing = framing;
}

void carryView(Item& item, const ViewState& earlier, const ViewAnchor& anchor) {
    Transform map = fractionsBetweenAnchors(anchor, anchorOf(item));
    if (!isModerate(map)) map = {};
    carryFraming(item, earlier.framing, anchor, map);
    carryCropBox(item.view.rendering, earlier.rendering, map);
}

Transform resumeView(Item& item, const ViewState& earlier, const ViewAnchor& anchor, bool isCalibrated) {
    const ViewAnchor now = anchorOf(item);
    const double ratio = lengthRatio(anchor.unit.value_or(""), now.unit.value_or(""));
    const bool keepsTexels = isCalibrated || anchor.unit.has_value() != now.unit.has_value();
    const Transform world =
        keepsTexels ? now.toWorld * anchor.toWorld.inverted() : Transform::scaling({ratio, ratio, ratio});

    moveMeasurements(item.work.measurements, world);

    const ViewAnchor moved{keepsTexels ? now.toWorld : world * anchor.toWorld, anchor.size, now.unit,
                           world(anchor.crosshair)};
    carryView(item, earlier, moved);
    if (!item.contains(item.positionOf(item.fractionAt(moved.crosshair))))
        item.view.framing = item.homeFraming();
    return world;
}

Transform resumeView(Item& item, const Item& earlier) {
    const OpenOptions& before = earlier.opening.options;
    const OpenOptions& now = item.opening.options;
    const bool isCalibrated =
        std::tie(before.spacing, before.origin, before.unit) != std::tie(now.spacing, now.origin, now.unit);
    item.work.measurements = earlier.work.measurements;
    return resumeView(item, earlier.view, anchorOf(earlier), isCalibrated);
}

}  // namespace texelscope
