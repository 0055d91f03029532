#pragma once

#include <QOffscreenSurface>

#include "core/display/Presenter.h"
#include "core/view/layout/PaneFrame.h"
#include "ui/document/Jobs.h"

namespace texelscope {

/// Has the worker draw the panes that are out of date, all in one job.
class Renderer : public QObject {
    Q_OBJECT

public:
    struct Report {
        DisplayPath path = DisplayPath::Copy;
        std::string whyCopy;
        /// From the worker taking up the job to the textures being complete.
        double milliseconds = 0;
    };

    Renderer(Jobs& jobs, DisplayPath preferred);

    /// One for each pane in sight.
    void request(std::vector<PaneRequest> wanted);
    /// Draws everything again, although no request has changed.
    void restart();
    bool isDrawing() const;

    /// The newest frame of an item's slice across an axis. Null if there is none.
    const PaneFrame* frame(int itemId, int axis) const;
    const std::optional<Report>& report() const { return m_report; }
    bool isInUse() const { return !m_wanted.empty(); }

Q_SIGNALS:
    void rendered();

private:
    struct Batch {
        std::vector<PaneFrame> frames;
        Report report;
        /// The image that the other panes must wait for.
        std::optional<ImageRequest> awaited;
    };

    using ProgressiveSlices = std::vector<std::shared_ptr<ProgressiveSlice>>;

    static Batch draw(DeviceContext& context, std::vector<PaneRequest> requests,
                      const ProgressiveSlices& known, const Task& task);
    const PaneFrame* frameFor(const PaneRequest& request) const {
        return frame(request.itemId, request.axis);
    }
    ProgressiveSlices progressiveSlices() const;
    /// Has the worker make them exact, and shows them on the way.
    void refine();
    void take(Batch batch);
    void post(std::vector<PaneRequest> requests, bool letsRunningFinish);
    std::vector<PaneRequest> outOfDate() const;

    Jobs* m_jobs;
    QOffscreenSurface m_surface;
    std::vector<PaneRequest> m_wanted;
    /// By the id of the item and the axis.
    std::map<std::pair<int, int>, PaneFrame> m_frames;
    std::optional<Report> m_report;
    /// The progressive slices that the worker was last set to refine, even if the user has cancelled that.
    ProgressiveSlices m_refined;
};

}  // namespace texelscope
