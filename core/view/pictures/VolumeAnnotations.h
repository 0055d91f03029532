#pragma once

#include "core/view/layout/VolumeLayout.h"
#include "core/view/pictures/PanePainter.h"

namespace texelscope {

/// One end of an index axis: a knob of the orientation marker, or a side of the crop box.
struct AxisEnd {
    int axis = 0;
    bool high = false;
    /// In device pixels.
    QPointF pixel;
};

/// Both are in order from the back to the front.
std::vector<AxisEnd> markerKnobs(const VolumeLayout& layout, const QSize& viewport, double pixelRatio);
std::vector<AxisEnd> cropHandles(const Item& item, const VolumeLayout& layout);

/// The middle of one of that box's sides, in shares.
Real3 cropSideOf(const Rendering& rendering, int axis, bool high);

/// All that is drawn over the 3D view: its title, the edges of the box and of the planes, measurements, and
/// the orientation marker.
void annotateVolume(PanePainter& painter, const Item& item, const QSize& viewport,
                    const std::optional<Reduction>& reduction);

}  // namespace texelscope
