#pragma once

#include "core/kernels/drawing/Rays.h"
#include "core/scene/looks/ColourMaps.h"
#include "core/scene/looks/Colouring.h"
#include "core/scene/rasters/Raster.h"

#include <QImage>

namespace texelscope {

/// A colour map as 256 × 1 pixels of RGBA, from low values to high. The curve is that of `colourMapOf`.
QImage colourMapImage(std::string_view name, const std::function<double(double)>& curve = std::identity());

/// A tone's colours from the low end of a colour bar to its high end, as 256 × 1 pixels.
QImage colourBarImage(const ToneMapping& tone);

inline QColor qtColour(const Rgba& colour) {
    const auto level = [](float light) { return std::clamp(light, 0.0F, 1.0F); };
    return QColor::fromRgbF(level(colour.red), level(colour.green), level(colour.blue), level(colour.alpha));
}

/// An image that shares a raster's pixels, so painting on it changes them. An opaque one has no alpha.
QImage imageOf(const Raster& raster);

}  // namespace texelscope
