#pragma once

#include "core/kernels/Rays.h"
#include "core/view/layout/VolumeLayers.h"

#include <QColor>
#include <QImage>

namespace texelscope {

/// The tables of each of a layer's channels. Only what the mode reads is set, so that changing another
/// setting causes no redraw.
std::vector<RayLayer> rayLayersOf(const VolumeLayer& layer, const Rays& rays);

/// The transfer function's colour at a value, for a channel that has the given tone mapping.
QColor matterColour(const TransferFunction& transfer, const ToneMapping& tone, const QImage& colourMap,
                    double value);

}  // namespace texelscope
