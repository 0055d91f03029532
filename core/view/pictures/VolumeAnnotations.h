#pragma once

#include "core/view/layout/VolumeLayout.h"
#include "core/view/pictures/PanePainter.h"

namespace texelscope {

/// One end of an index axis: a knob of the orientation marker, or a side of the crop box.
struct AxisEnd {
    int axis = 0;
    bool high = false;
    /// The end's position, in device pixels.
    QPointF pixel;
};

/// The orientation marker's knobs and the crop box's handles, each in order from back to front.
std::vector<AxisEnd> markerKnobs(const VolumeLayout& layout, const QSize& viewport, double pixelRatio);
std::vector<AxisEnd> cropHandles(const Item& item, const VolumeLayout& layout);

/// A line from one point to another, in fractions.
using Stroke3 = std::pair<Real3, Real3>;
/// The lines that stand for a measurement in 3D.
std::vector<Stroke3> strokesOf(const Item& item, const Measurement& measurement);

/// The middle of one of the crop box's sides, in fractions of the volume.
Real3 cropSideOf(const Rendering& rendering, int axis, bool high);

/// Paints everything that goes over the 3D view: its title, the edges of the box and of the planes,
/// measurements, and the orientation marker. Measurements are faint where `depths` hides them.
void annotateVolume(PanePainter& painter, const Item& item, const QSize& viewport,
                    const std::optional<Reduction>& reduction, const DepthMap* depths);

}  // namespace texelscope
