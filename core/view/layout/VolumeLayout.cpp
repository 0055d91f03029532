#include "core/view/layout/VolumeLayout.h"

#include "core/view/layout/Planes.h"
#include "core/view/looks/ColourMaps.h"

#include <QtMath>

namespace texelscope {
namespace {

/// Half the volume's diagonal, and the eye's distance, in the unit that opacities are given for.
constexpr double volumeRadius = 100;
constexpr double eyeDistance = 450;

/// The transform to the space of an eye that looks at `focus` along `forward`. `right` and `forward` are unit
/// vectors in the scene.
Transform eyeOf(const Item& item, const Real3& focus, const Real3& right, const Real3& forward) {
    const Transform scene = sceneOf(*item.dataset);
    const double scale =
        2 * volumeRadius / std::hypot(lengthOf(scene.axes.x), lengthOf(scene.axes.y), lengthOf(scene.axes.z));
    return Transform::scaling({scale, scale, scale}) *
           Transform{{right, forward.cross(right), forward}, scene(focus)}.inverted() * scene;
}

Rgba rgbaOf(const QColor& colour) {
    return {colour.redF(), colour.greenF(), colour.blueF(), 1};
}

QColor mixed(const QColor& one, const QColor& other, double fraction) {
    const Rgba mix = rgbaOf(one) + ((rgbaOf(other) - rgbaOf(one)) * static_cast<float>(fraction));
    return QColor::fromRgbF(mix.red, mix.green, mix.blue);
}

RayLayer::Scale scaleOf(const ValueRange& range) {
    return {static_cast<float>(range.low), static_cast<float>(RayLayer::cells / range.width())};
}

/// One channel's contribution to the picture.
struct Part {
    int channel = 0;
    ToneMapping tone;
    /// The channel's colour, if it is one of several in a composite.
    std::optional<QColor> tint;
};

std::vector<Part> partsOf(const Item& item) {
    const ToneMapping& tone =
        item.view.comparing.showsError() ? item.view.errorTone : item.colouringOf(false).valueTone;
    if (item.usesColourMap()) return {{item.shownChannels().front(), tone}};
    std::vector<Part> parts;
    const std::vector<int> channels = item.isBlended() ? item.shownChannels() : item.rangedChannels();
    for (const int channel : channels) {
        Part part{channel, tone,
                  QColor(channels.size() == 1 ? 0xffffffU : 0xff0000U >> (8 * parts.size() % 24))};
        if (item.isBlended()) {
            const ChannelLook& look = item.view.looks.at(channel);
            std::tie(part.tone.range, part.tint) = std::pair(look.range, QColor(look.colour));
        }
        parts.push_back(part);
    }
    return parts;
}

void setColours(RayLayer& layer, const Part& part) {
    const QImage map = colourMapImage(part.tint ? "gray" : part.tone.colourMap, part.tone);
    for (int cell = 0; cell < RayLayer::cells; ++cell) {
        const QColor colour = map.pixelColor(cell, 0);
        layer.colours.at(cell) = rgbaOf(part.tint ? mixed(Qt::black, *part.tint, colour.redF()) : colour);
    }
}

void setTransfer(RayLayer& layer, const Part& part, const TransferFunction& transfer) {
    const ValueRange& range = part.tone.range;
    const double low = transfer.valueOf(transfer.points.front().place, range);
    const double high = transfer.valueOf(transfer.points.back().place, range);
    // The first and the last cell lie beyond the points.
    const double cellWidth = std::max(high - low, range.width() / 1e4) / (RayLayer::cells - 2);
    layer.transfer = scaleOf({low - cellWidth, low + ((RayLayer::cells - 1) * cellWidth)});
    const QImage map = colourMapImage(part.tone.colourMap, part.tone);
    layer.firstVisible = -Span::endless;
    for (int cell = 0; cell < RayLayer::cells; ++cell) {
        const double value = low + ((cell - 0.5) * cellWidth);
        const auto [before, after, fraction] = transfer.around(transfer.placeOf(value, range));
        const double opacity = std::min(std::lerp(before.opacity, after.opacity, fraction), 0.999);
        const Rgba colour = rgbaOf(part.tint.value_or(matterColour(transfer, part.tone, map, value)));
        layer.sums.at(cell + 1) = layer.sums.at(cell) + (colour * static_cast<float>(-std::log1p(-opacity)));
        if (layer.sums.at(cell + 1).alpha == 0) layer.firstVisible = static_cast<float>(value);
    }
}

/// Builds a channel's ray layer. Only what the mode reads is set, so that changing another setting causes no
/// redraw.
RayLayer layerOf(const Part& part, const Rays& rays, const TransferFunction& transfer) {
    RayLayer layer{.channel = part.channel};
    const ValueRange& range = part.tone.range;
    if (rays.mode < RenderMode::Composite || rays.planeCount > 0) setColours(layer, part);
    if (rays.planeCount > 0) layer.range = scaleOf(range);
    if (isProjection(rays.mode)) layer.projected = scaleOf(transfer.projected(rays.mode, range));
    if (rays.mode >= RenderMode::Composite)
        layer.steepness = static_cast<float>(transfer.followsRange ? range.width() / 80 : 15);
    if (rays.mode == RenderMode::Composite) setTransfer(layer, part, transfer);
    if (rays.mode == RenderMode::Surface) {
        layer.surface = static_cast<float>(transfer.valueOf(transfer.surface, range));
        layer.surfaceColour = rgbaOf(part.tint.value_or(QColor(0xf0dcc0)));
    }
    return layer;
}

VolumePicture pictureOf(const Item& item, const QSize& size, const Transform& pixelToEye,
                        const Transform& fractionToEye, double convergence) {
    const Rendering& rendering = item.view.rendering;
    // Rays step by half a texel, so an uneven axis is measured in its narrowest texels, up to a limit.
    constexpr double mostCrowding = 16;
    Real3 finer = item.grid.crowding();
    for (int axis = 0; axis < 3; ++axis) finer[axis] = std::min(finer[axis], mostCrowding);
    const Real3 texels = item.size().as<double>() * finer;
    const Transform eyeToTexel = Transform::scaling(texels) * fractionToEye.inverted();
    Rays rays{.width = size.width(),
              .height = size.height(),
              .pixelToEye = pixelToEye.as<float>(),
              .eyeToTexel = eyeToTexel.as<float>(),
              .convergence = static_cast<float>(convergence),
              .low = (rendering.cropLow * texels).as<float>(),
              .high = (rendering.cropHigh * texels).as<float>(),
              .mode = rendering.mode,
              .uneven = item.grid.axesAt(item.size()),
              .outrunsMacrocells = finer != item.grid.crowding()};
    rays.uneven.evenScale = rays.uneven.evenScale * finer.as<float>();
    for (int axis = 0; axis < 3 && rendering.hasPlanes(); ++axis) {
        const Cut cut = planeOf(item, axis).through(Transform::scaling(finer));
        rays.planes.at(rays.planeCount++) = {cut.normal().as<float>(),
                                             static_cast<float>(cut.normal().dot(cut.point))};
    }
    const TransferFunction transfer = item.shownTransfer();
    VolumePicture picture{item.image(), {rays}, item.grid};
    for (const Part& part : partsOf(item))
        if (std::ssize(picture.scene.layers) < Rays::mostLayers)
            picture.scene.layers.push_back(layerOf(part, rays, transfer));
    return picture;
}

}  // namespace

VolumeLayout::VolumeLayout(const Item& item, const QSize& viewport)
    : m_item(&item), m_viewport(viewport.expandedTo({1, 1})) {
    const Orbit& orbit = item.view.framing.orbit;
    const double yaw = qDegreesToRadians(orbit.yaw);
    const double pitch = qDegreesToRadians(orbit.pitch);
    m_toEye = eyeOf(item, orbit.focus, {std::cos(yaw), std::sin(yaw), 0},
                    {-std::sin(yaw) * std::cos(pitch), std::cos(yaw) * std::cos(pitch), -std::sin(pitch)});
    m_pixelsPerUnit = orbit.zoom * std::min(m_viewport.width(), m_viewport.height()) / (2 * volumeRadius);
    m_convergence = orbit.isPerspective ? 1 / eyeDistance : 0;
}

QPointF VolumeLayout::pixelOf(const Real3& fraction) const {
    const Real3 seen = m_toEye(fraction);
    return QRectF({}, m_viewport).center() +
           (QPointF(seen.x, seen.y) * m_pixelsPerUnit / (1 + (seen.z * m_convergence)));
}

QMatrix4x4 VolumeLayout::eyeToPixels() const {
    const QVector2D middle(QRectF({}, m_viewport).center());
    const auto scale = static_cast<float>(m_pixelsPerUnit);
    const auto convergence = static_cast<float>(m_convergence);
    return {scale,
            0,
            middle.x() * convergence,
            middle.x(),
            0,
            scale,
            middle.y() * convergence,
            middle.y(),
            0,
            0,
            1 / volumeRadius,
            0,
            0,
            0,
            convergence,
            1};
}

bool VolumeLayout::faces(int axis, bool high, const Real3& fractionOnSide) const {
    const Real3 heading = (m_toEye(fractionOnSide) * m_convergence) + Real3{0, 0, 1};
    return m_toEye.inverted().step(heading)[axis] * (high ? 1 : -1) < 1e-9;
}

Orbit VolumeLayout::pannedBy(const QPointF& pixels) const {
    Orbit orbit = m_item->view.framing.orbit;
    orbit.focus = m_toEye.inverted()(Real3{pixels.x(), pixels.y(), 0} / -m_pixelsPerUnit);
    // The focus stays near the volume, so that the volume can neither be lost nor reach behind the eye.
    const Real3 middle{0.5, 0.5, 0.5};
    const Real3 offset = orbit.focus - middle;
    orbit.focus = middle + (offset / std::max(lengthOf(m_toEye.step(offset)) / volumeRadius, 1.0));
    return orbit;
}

Orbit VolumeLayout::zoomedBy(double factor, const QPointF& pixel) const {
    const double before = m_item->view.framing.orbit.zoom;
    const double after = std::clamp(before * factor, 0.2, 200.0);
    Orbit orbit = pannedBy((pixel - QRectF({}, m_viewport).center()) * ((before / after) - 1));
    orbit.zoom = after;
    return orbit;
}

VolumePicture VolumeLayout::picture() const {
    const Transform pixelToEye = Transform::scaling({1 / m_pixelsPerUnit, 1 / m_pixelsPerUnit, 1}) *
                                 Transform::shift({-m_viewport.width() / 2.0, -m_viewport.height() / 2.0, 0});
    return pictureOf(*m_item, m_viewport, pixelToEye, m_toEye, m_convergence);
}

VolumePicture pictureThrough(const Item& item, const Tile& tile) {
    const QPointF corner = tile.covered().topLeft();
    const auto fractionAt = [&](double x, double y) {
        return item.fractionOf(tile.imagePointAt(corner + QPointF(x, y)).position);
    };
    const Cut pixels{fractionAt(0, 0), fractionAt(1, 0) - fractionAt(0, 0),
                     fractionAt(0, 1) - fractionAt(0, 0)};
    const Cut inScene = pixels.through(sceneOf(*item.dataset));
    const Transform toEye =
        eyeOf(item, pixels.point, normalised(inScene.across), normalised(inScene.normal()));
    const Cut seen = pixels.through(toEye);
    return pictureOf(item, tile.covered().size(), {{seen.across, seen.down, {0, 0, 1}}}, toEye, 0);
}

void lookFrom(Item& item, int axis, int sign) {
    const Real3 eye = normalised(sceneOf(*item.dataset).axes[axis] * sign);
    Orbit& orbit = item.view.framing.orbit;
    orbit.pitch = qRadiansToDegrees(std::asin(std::clamp(eye.z, -1.0, 1.0)));
    orbit.yaw = std::abs(eye.z) > 0.9999 ? 0 : qRadiansToDegrees(std::atan2(eye.x, -eye.y));
}

QColor matterColour(const TransferFunction& transfer, const ToneMapping& tone, const QImage& colourMap,
                    double value) {
    const double fraction = std::clamp((value - tone.range.low) / tone.range.width(), 0.0, 1.0);
    // A dark grey volume would not show its shading, so the plain grey map is replaced by the colours of
    // clay.
    const QColor mapped = tone.colourMap == ToneMapping().colourMap
                              ? mixed(QColor(0xe08448), QColor(0xfff6e8), tone(fraction))
                              : colourMap.pixelColor(std::min(static_cast<int>(fraction * 256), 255), 0);
    const auto colourOf = [&](const TransferFunction::Point& point) {
        return point.colour ? QColor(*point.colour) : mapped;
    };
    const auto [before, after, between] = transfer.around(transfer.placeOf(value, tone.range));
    return mixed(colourOf(before), colourOf(after), between);
}

}  // namespace texelscope
