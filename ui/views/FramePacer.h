#pragma once

#include "ui/session/Workbench.h"

namespace texelscope {

class ViewArea;

/// Has the window painted once for each frame, when all panes are ready, while frames play, a running program
/// sends them or a brush moves. Each paint swaps the whole window, so a paint for each pane would divide the
/// frame rate.
class FramePacer : public QObject {
    Q_OBJECT

public:
    FramePacer(Workbench& bench, ViewArea& views);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    bool isPacing() const;
    bool isReady() const;
    void take();
    void paint();

    Workbench* m_bench;
    ViewArea* m_views;
    /// Limits how long a paint is held back, so that a slow frame cannot freeze the window.
    QTimer m_patience;
    bool m_isPainting = false;
};

}  // namespace texelscope
