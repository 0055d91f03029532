#pragma once

#include "ui/controllers/Hardware.h"
#include "ui/controllers/Probe.h"
#include "ui/controllers/drawing/Renderer.h"
#include "ui/controllers/drawing/VolumeRenderer.h"
#include "ui/document/Document.h"
#include "ui/document/Jobs.h"

#include <QStatusBar>

class QLabel;
class QProgressBar;

namespace texelscope {

/// The probed value, the progress of slow work, and how slices reach the screen.
class StatusLine : public QStatusBar {
    Q_OBJECT

public:
    StatusLine(Document& document, Renderer& renderer, VolumeRenderer& volumeRenderer, Hardware& hardware,
               Probe& probe, Jobs& jobs);

private:
    void showPath();
    void showProgress();
    void cancelSlowJobs();

    Renderer* m_renderer;
    VolumeRenderer* m_volumeRenderer;
    Hardware* m_hardware;
    Jobs* m_jobs;
    QLabel* m_activity;
    QProgressBar* m_progress;
    QWidget* m_busy = nullptr;
    QLabel* m_path;
    QTimer m_watch;
};

}  // namespace texelscope
