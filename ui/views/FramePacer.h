#pragma once

#include "ui/session/Workbench.h"

namespace texelscope {

class ViewArea;

/// While frames play or a running program shows them, it has the window painted once for each, when all its
/// panes are ready. Each paint costs a swap of the whole window, so one for each pane would divide the rate.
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
    /// The timer runs while a paint is held back, so that a slow frame cannot freeze the window.
    QTimer m_patience;
    bool m_isPainting = false;
};

}  // namespace texelscope
