#pragma once

#include "core/view/layout/PaneFrame.h"

#include "core/engine/Engine.h"
#include "core/engine/render/VolumePicture.h"
#include "core/scene/rasters/Raster.h"
#include "core/view/pictures/Shot.h"
#include <QImage>
#include <QLineF>

namespace texelscope {

/// The picture of a shot, which is drawn on the worker thread and finished on a thread that can use fonts.
class Picture {
public:
    /// A segment of a streamline, or a particle.
    struct Stroke {
        QLineF line;
        QColor colour;
    };

    Picture(Shot shot, DeviceContext& context, const Task& task);

    /// The image with its lines and letters. A picture that is kept gives a copy.
    QImage finished(const NonFiniteKinds& present) const&;
    QImage finished(const NonFiniteKinds& present) &&;
    /// What a pane of slices has drawn. The 3D view has none.
    const std::optional<PaneFrame>& frame() const { return m_frame; }
    const std::optional<Reduction>& reduction() const { return m_reduction; }

private:
    QImage paintedOver(QImage image, const NonFiniteKinds& present) const;

    Shot m_shot;
    Raster m_raster;
    std::vector<Stroke> m_strokes;
    QRect m_strokeClip;
    std::optional<Reduction> m_reduction;
    std::shared_ptr<const DepthMap> m_depths;
    std::optional<PaneFrame> m_frame;
};

/// Has the worker draw a shot. Must not be called on the worker thread.
Picture pictureOf(Engine& engine, const Shot& shot, const Task& task);

/// Shots of one size in a grid, as the window lays out its panes.
QImage imageOfPanes(Engine& engine, std::span<const Shot> shots, const Task& task);

/// What `rasterInIndexOrder` draws, as an image.
QImage pictureInIndexOrder(const Item& item, int axis, bool castsRays, DeviceContext& context,
                           const Task& task);

/// Replaces any file that is there. Failures are FileError.
void savePng(const QImage& image, const std::filesystem::path& path);

}  // namespace texelscope
