#pragma once

#include "core/view/layout/PaneFrame.h"

#include "core/engine/Engine.h"
#include "core/engine/render/VolumePicture.h"
#include "core/view/pictures/Shot.h"
#include <QImage>

namespace texelscope {

/// The picture of a shot, which is drawn on the worker thread and finished on a thread that can use fonts.
class Picture {
public:
    Picture(Shot shot, DeviceContext& context, const Task& task);

    QImage finished(const NonFiniteKinds& present) const;
    /// What a pane of slices has drawn. The 3D view has none.
    const std::optional<PaneFrame>& frame() const { return m_frame; }
    const std::optional<Reduction>& reduction() const { return m_reduction; }

private:
    Shot m_shot;
    QImage m_image;
    std::optional<Reduction> m_reduction;
    std::shared_ptr<const DepthMap> m_depths;
    std::optional<PaneFrame> m_frame;
};

/// Has the worker draw a shot. Must not be called on the worker thread.
Picture pictureOf(Engine& engine, const Shot& shot, const Task& task);

/// Shots of one size in a grid, as the window lays out its panes.
QImage imageOfPanes(Engine& engine, std::span<const Shot> shots, const Task& task);

/// The view across an axis with a pixel for each texel, in the order of the indices. With `castsRays`, it
/// shows what the 3D view would along that axis.
QImage pictureInIndexOrder(Item item, int axis, bool castsRays, DeviceContext& context, const Task& task);

/// Replaces any file that is there. Failures are FileError.
void savePng(const QImage& image, const std::filesystem::path& path);

}  // namespace texelscope
