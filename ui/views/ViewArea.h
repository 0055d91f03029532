#pragma once

#include "ui/views/SlicePane.h"
#include "ui/views/VolumeCanvas.h"

class QGridLayout;

namespace texelscope {

/// Lays out the panes that the current item needs, and asks the renderer for what they should show.
class ViewArea : public QWidget {
    Q_OBJECT

public:
    explicit ViewArea(Workbench& bench);

    SlicePane& pane(int axis) const { return *m_panes.at(axis); }

    /// Panes and canvases go by an axis, or by `volumePane`.
    ShaderCanvas& canvas(int pane) const;
    const std::vector<int>& panesInSight() const { return m_arranged; }
    /// The one of those that the cursor or the focus was in last.
    int activePane() const;
    /// The axis of the active pane, which is never the 3D view.
    int activeAxis() const;

    /// Asks for what the panes should show, which otherwise happens at the next pass of the event loop.
    void request();
    bool isAboutToRequest() const { return m_requestTimer.isActive(); }
    void focusMainPane();
    void zoomBy(double factor);
    void zoomToOneTexelPerPixel();

Q_SIGNALS:
    void paintedSlice();

protected:
    /// Watches the whole application for the keys that are held and not pressed.
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void follow();
    void arrange(const std::vector<int>& panes);
    std::vector<int> axesInSight() const;
    void hold(int key, bool held);

    Workbench* m_bench;
    MeasureGestures m_measuring{*m_bench};
    QGridLayout* m_grid;
    std::array<SlicePane*, 3> m_panes{};
    VolumeCanvas* m_volume;
    std::vector<int> m_arranged;
    int m_lastEntered = -1;
    /// Gathers the changes of one pass of the event loop into one request.
    QTimer m_requestTimer;
};

}  // namespace texelscope
