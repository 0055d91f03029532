#pragma once

#include "core/kernels/drawing/Rays.h"
#include "core/scene/looks/ColourMaps.h"
#include "core/scene/volumes/VolumeLayers.h"

namespace texelscope {

/// The tables of each of a layer's channels. Only what the mode reads is set, so that changing another
/// setting causes no redraw.
std::vector<RayLayer> rayLayersOf(const VolumeLayer& layer, const Rays& rays);

/// The transfer function's colour at a value, for a channel that has the given tone mapping.
Rgba matterColour(const TransferFunction& transfer, const ToneMapping& tone, const ColourMap& colourMap,
                  double value);

}  // namespace texelscope
