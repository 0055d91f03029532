#pragma once

#include "core/display/Presenter.h"
#include "ui/controllers/drawing/Renderer.h"

namespace texelscope {

/// Has the worker draw the 3D view: first with as many pixels as it can do in a moment, and then, if nothing
/// has changed, with all of them, and with ever better shadows. Slices cut in on all of that.
class VolumeRenderer : public QObject {
    Q_OBJECT

public:
    struct Frame {
        int itemId = 0;
        Subresource subresource;
        std::shared_ptr<const GlResource> texture;
        /// The texture's pixels that cover the pane, and the fraction of the pane's that they are along a
        /// side.
        QSize size;
        double detail = 1;
        /// The report's time leaves out the time to read or filter the volume.
        Renderer::Report report;
        std::optional<Reduction> reduction;
        int shadowRays = 0;
        /// The picture's depths, if it needs them: as a texture of the same size for paths, and on the host
        /// for measurements.
        std::shared_ptr<const GlResource> depthTexture;
        std::shared_ptr<const DepthMap> depths;
    };

    explicit VolumeRenderer(Jobs& jobs) : m_jobs(&jobs) {}

    /// Asks for a picture of an item's volume. `wanted` is nothing while the pane is out of sight.
    void request(int itemId, std::optional<VolumePicture> wanted);
    /// Draws again, although the request has not changed.
    void restart();
    /// While slices and a table follow a slider, the view is drawn only a few times a second.
    void setHurried(bool hurried);
    /// While a brush moves, the view stays as it is.
    void setHeld(bool held);
    /// A full picture that follows a coarse one does not count.
    bool isDrawing() const;

    /// The newest, if it is of the item that was asked for last.
    const std::optional<Frame>& frame() const { return m_frame; }
    std::optional<Renderer::Report> report() const {
        return m_frame ? std::optional(m_frame->report) : std::nullopt;
    }

Q_SIGNALS:
    void rendered();

private:
    void post(double detail, int shadowRays, const JobTerms& terms);
    void take(Frame frame);
    /// Has the worker make the reduced copy, and shows it on the way.
    void reduce();

    Jobs* m_jobs;
    int m_itemId = 0;
    std::optional<VolumePicture> m_wanted;
    std::optional<Frame> m_frame;
    bool m_isHurried = false;
    bool m_isHeld = false;
    QElapsedTimer m_sinceRestart;
    /// The reduction has been started for the wanted images, even if the user has cancelled it.
    bool m_isReducing = false;
    /// What the last frame would have taken with all its pixels. At first, enough to start coarsely.
    double m_fullMilliseconds = 400;
};

}  // namespace texelscope
