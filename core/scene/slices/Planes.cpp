#include "core/scene/slices/Planes.h"

#include <algorithm>

namespace texelscope {

bool isTurned(const Item& item) {
    return item.showsSlices() && item.view.framing.rotations != Framing().rotations;
}

std::optional<Transform> rotationOf(const Item& item, int axis) {
    const std::optional<Transform>& rotation = item.view.framing.rotations.at(axis);
    if (!rotation || !item.showsSlices()) return std::nullopt;
    const Transform toPositions = Transform::scaling(item.size().as<double>());
    return toPositions * *rotation * toPositions.inverted();
}

Cut planeOf(const Item& item, int axis) {
    const std::optional<Transform> rotation = rotationOf(item, axis);
    const auto& [axes, origin] = rotation.value_or(Transform());
    return {item.evenOf((rotation ? item.pinned() : imagePointOf({}, item.view.framing.crosshair)).position),
            axes[(axis + 1) % 3], axes[(axis + 2) % 3]};
}

double depthOf(const Item& item, int axis) {
    return rotationOf(item, axis).value_or(Transform()).inverted()(planeOf(item, axis).point)[axis];
}

SlabPlanes slabPlanesOf(const Item& item, int axis) {
    const Slab& slab = item.view.slab;
    if (slab.mode == RenderMode::Slice || !item.showsSlices()) return {};
    const Metric metric(item);
    const double spacing = metric.spacing(axis) * static_cast<double>(item.fullSize()[axis]) /
                           static_cast<double>(item.size()[axis]);
    const Transform scene = sceneOf(*item.dataset);
    const double diagonal = lengthOf(scene.axes.x) + lengthOf(scene.axes.y) + lengthOf(scene.axes.z);
    // A slab of this thickness covers the whole volume, wherever in it the crosshair is.
    const double whole = 2 * static_cast<double>(item.size()[axis]) *
                         (rotationOf(item, axis) ? diagonal / lengthOf(scene.axes[axis]) : 1);
    const double texels = std::min({slab.thickness ? *slab.thickness / spacing : whole, whole, 1e7});
    if (!slab.thickness || rotationOf(item, axis) || !item.grid.isUneven(axis)) {
        const auto count = static_cast<int>(std::max(std::round(texels), 1.0));
        return {count, count / 2};
    }
    // Of unevenly spaced slices, the slab takes those whose centres lie in it.
    const Real3 centre = planeOf(item, axis).point;
    const auto firstBeyond = [&](double side) {
        const Real3 edge = centre + (Transform().axes[axis] * ((side * texels / 2) - 1e-6));
        const double index = std::ceil(item.grid.stored(edge, item.size())[axis] - 0.5);
        return static_cast<int>(std::clamp(index, 0.0, static_cast<double>(item.size()[axis])));
    };
    const auto own = static_cast<int>(item.view.framing.crosshair[axis]);
    const int first = std::min(firstBeyond(-1), own);
    return {std::max(firstBeyond(1), own + 1) - first, own - first};
}

void rotateCrosshair(Item& item, int axis, const Real3& from, const Real3& to) {
    Framing& framing = item.view.framing;
    if (!isTurned(item)) {
        framing.offset = Framing().offset;
        // Nearest-neighbour sampling would make an oblique slice look like a staircase.
        Interpolation& interpolation = item.view.sampling.sampler.interpolation;
        interpolation = std::max(interpolation, Interpolation::Linear);
    }
    const Transform scene = sceneOf(*item.dataset);

    const Real3 pivot = scene(item.fractionOf(item.pinned().position));
    const Real3 normal =
        normalised(planeOf(item, axis).through(sceneOf(*item.dataset, item.size())).normal());
    const Real3 before = scene(item.fractionOf(from)) - pivot;
    const Real3 after = scene(item.fractionOf(to)) - pivot;
    const Transform rotation =
        scene.inverted() * Transform::shift(pivot) *
        Transform::rotation(normal, std::atan2(before.cross(after).dot(normal), before.dot(after))) *
        Transform::shift(pivot * -1) * scene;
    for (int other = 0; other < 3; ++other)
        if (other != axis)
            framing.rotations.at(other) = rotation * framing.rotations.at(other).value_or(Transform());
}

void stepCrosshair(Item& item, int axis, int along, std::int64_t steps) {
    const std::optional<Transform> rotation = rotationOf(item, axis);
    if (!rotation) {
        item.view.framing.crosshair[along] += steps;
        return;
    }
    const Real3 step = rotation->axes[along] * (steps < 0 ? -1 : 1);
    for (std::int64_t done = 0; done < std::abs(steps); ++done) {
        ImagePoint imagePoint = item.pinned();
        imagePoint.position = item.grid.stored(item.evenOf(imagePoint.position) + step, item.size());
        if (!item.contains(imagePoint.position)) return;
        item.pin(imagePoint);
    }
}

}  // namespace texelscope
