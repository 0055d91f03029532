#include "core/view/looks/PathLook.h"

namespace texelscope {
namespace {

QMatrix4x4 matrixOf(const Transform& map) {
    QMatrix4x4 matrix;
    for (int column = 0; const Real3& each : {map.axes.x, map.axes.y, map.axes.z, map.origin}) {
        const auto [x, y, z] = each.as<float>();
        matrix.setColumn(column, {x, y, z, column == 3 ? 1.0F : 0.0F});
        ++column;
    }
    return matrix;
}

std::optional<PathRequest> pathsOf(const Item& item, const std::shared_ptr<const FieldGrid>& grid,
                                   Paths paths) {
    const FieldView& view = item.view.field;
    if (!grid || !grid->obstacle().empty() || view.speeds.inTexels == 0 || dimensionsOf(item.size()) < 2 ||
        item.view.framing.arrangement != Arrangement::Single)
        return std::nullopt;
    const auto seeds = std::ranges::find(item.work.measurements, view.seedsId, &Measurement::id);
    const Region box =
        seeds != item.work.measurements.end() ? areaOf(item, *seeds).box : Region::whole(item.size());
    paths.seedLow = box.begin.as<float>();
    paths.seedHigh = box.end.as<float>();
    paths.brisk = static_cast<float>(view.speeds.typical / 4);
    return PathRequest{item.fieldImage(), item.view.subresource.frame, grid, paths};
}

double longestSide(const Item& item) {
    return static_cast<double>(std::max({item.size().x, item.size().y, item.size().z}));
}

}  // namespace

PathLook::PathLook(const Item& item, const Tile& tile) : clip(tile.covered()), inVolume(false) {
    const Cut plane = tile.plane();
    const double reach =
        std::max({static_cast<double>(item.size()[tile.axes.normal]) / 24, tile.planes.count / 2.0, 1.0});
    const Real3 normal =
        tile.rotation.value_or(Transform()).axes[tile.axes.normal] * (item.isVolume() ? reach : 1e6);
    toPixels = matrixOf(Transform::shift({1.0 * clip.x(), 1.0 * clip.y(), 0}) *
                        Transform{{plane.across, plane.down, normal}, plane.point}.inverted());
}

PathLook::PathLook(const Item& item, const VolumeLayout& layout, const QSize& viewport)
    : toPixels(layout.eyeToPixels() *
               matrixOf(layout.toEye() * Transform::scaling(item.size().as<double>()).inverted())),
      clip({}, viewport), inVolume(true) {}

std::optional<PathRequest> streamlinesOf(const Item& item, const std::shared_ptr<const FieldGrid>& grid) {
    if (!item.view.field.showsStreamlines) return std::nullopt;
    return pathsOf(item, grid,
                   {.count = item.view.field.streamlines,
                    .segments = static_cast<int>(std::clamp(longestSide(item), 32.0, 512.0))});
}

std::optional<PathRequest> particlesOf(const Item& item, const std::shared_ptr<const FieldGrid>& grid,
                                       bool onGpu) {
    const FieldView& view = item.view.field;
    if (!view.showsParticles) return std::nullopt;
    // At a pace of 1, a fast particle crosses the field in three seconds of 60 steps.
    const double duration = view.pace * longestSide(item) / 180 / view.speeds.inTexels;
    return pathsOf(
        item, grid,
        {.count = particleCount(view, onGpu), .duration = static_cast<float>(duration), .tick = 1});
}

int particleCount(const FieldView& view, bool onGpu) {
    return std::min(view.particles.value_or(onGpu ? 50'000 : 6000), mostParticles(onGpu));
}

}  // namespace texelscope
