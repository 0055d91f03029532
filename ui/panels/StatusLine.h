#pragma once

#include "ui/session/Workbench.h"

#include <QStatusBar>

class QLabel;
class QProgressBar;

namespace texelscope {

/// The probed value, the progress of slow work, and how slices reach the screen.
class StatusLine : public QStatusBar {
    Q_OBJECT

public:
    explicit StatusLine(Workbench& bench);

private:
    void showPath();
    void showProgress();
    void cancelSlowJobs();

    Workbench* m_bench;
    QLabel* m_activity;
    QProgressBar* m_progress;
    QWidget* m_busy = nullptr;
    QLabel* m_path;
    QTimer m_watch;
};

}  // namespace texelscope
