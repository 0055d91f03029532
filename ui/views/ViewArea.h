#pragma once

#include "core/view/pictures/Shot.h"
#include "ui/views/SlicePane.h"
#include "ui/views/VolumeCanvas.h"

class QGridLayout;

namespace texelscope {

/// Lays out the panes that the items on screen need, and asks the renderer for what they should show.
class ViewArea : public QWidget {
    Q_OBJECT

public:
    explicit ViewArea(Workbench& bench);

    /// The current item's slice across an axis.
    SlicePane& pane(int axis) const;

    /// A pane's canvas. Panes are identified by an axis, or by `volumePane`.
    ShaderCanvas& canvas(int pane) const;
    const std::vector<int>& panesInSight() const { return m_arranged; }
    /// The pane in sight that the cursor or the focus was in last.
    int activePane() const;
    /// Every pane in sight as it is on screen, row by row, and the index of the active one among them.
    std::vector<Shot> shots() const;
    int activeShot() const;
    /// The axis of the active slice pane. Unlike `activePane`, this is never the 3D view.
    int activeAxis() const;

    /// Asks at once for what the panes should show, which otherwise happens in the next iteration of the
    /// event loop.
    void request();
    bool isAboutToRequest() const { return m_requestTimer.isActive(); }
    void focusMainPane();
    void zoomBy(double factor);
    void zoomToOneTexelPerPixel();

Q_SIGNALS:
    void paintedSlice();

protected:
    /// Watches the whole application for the keys that act while they are held down.
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void follow();
    SlicePane* addPane(int axis);
    void watch(ShaderCanvas& canvas, int pane);
    /// Gives each item a pane of its own.
    void showSideBySide(const std::vector<int>& ids);
    /// Puts widgets into the grid, row by row, and hides all other panes.
    void arrange(const std::vector<QWidget*>& widgets);
    std::vector<int> axesInSight() const;
    void hold(int key, bool held);

    Workbench* m_bench;
    MeasureGestures m_measuring{m_bench->document, m_bench->history, m_bench->measurer};
    QGridLayout* m_grid;
    std::array<SlicePane*, 3> m_panes{};
    VolumeCanvas* m_volume;
    /// The panes for items that are side by side, of which the first few may be in use.
    std::vector<SlicePane*> m_besides;
    /// Fills what the panes leave of the grid's last row.
    QWidget* m_rest = new QWidget(this);
    std::vector<QWidget*> m_inGrid;
    /// The current item's panes in sight.
    std::vector<int> m_arranged;
    int m_lastEntered = -1;
    /// Gathers the changes of one iteration of the event loop into one request.
    QTimer m_requestTimer;
};

}  // namespace texelscope
