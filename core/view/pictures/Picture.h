#pragma once

#include "core/view/layout/PaneFrame.h"

#include "core/engine/render/VolumePicture.h"
#include <QImage>

namespace texelscope {

inline constexpr int largestPictureSide = 8192;

/// One of an item's panes at any size, drawn with no OpenGL.
struct Shot {
    Item item;
    /// An axis, or `volumePane`.
    int pane = 2;
    QSize size;
    /// The device pixels for each logical pixel of the annotations' lines and letters. Without a scale there
    /// are no annotations.
    std::optional<double> annotationScale;
    /// The colour behind and around the data.
    QColor background = Qt::black;
};

/// The picture of a shot, which is drawn on the worker thread and finished on a thread that can use fonts.
class Picture {
public:
    Picture(Shot shot, DeviceContext& context, const Task& task);

    QImage finished(const NonFiniteKinds& present) const;

private:
    PaneLayout layout() const;

    Shot m_shot;
    QImage m_image;
    std::optional<Reduction> m_reduction;
    std::shared_ptr<const DepthMap> m_depths;
    std::optional<PaneFrame> m_frame;
};

/// The view across an axis with a pixel for each texel, in the order of the indices. With `castsRays`, it
/// shows what the 3D view would along that axis.
QImage pictureInIndexOrder(Item item, int axis, bool castsRays, DeviceContext& context, const Task& task);

/// Replaces any file that is there. Failures are FileError.
void savePng(const QImage& image, const std::filesystem::path& path);

}  // namespace texelscope
