#pragma once

#include "ui/controllers/drawing/Renderer.h"
#include "ui/document/Document.h"

#include <QTimer>

namespace texelscope {

/// Plays the current item's frames, and has the next ones loaded and filtered before they are due.
class Player : public QObject {
    Q_OBJECT

public:
    struct Settings {
        /// Frames a second.
        double rate = 15;
        bool loops = true;
        /// The player leaves frames out to keep the rate. Otherwise it slows down.
        bool skips = false;
    };

    Player(Document& document, Jobs& jobs);

    bool isPlaying() const { return m_clock.isActive(); }
    void setPlaying(bool playing);
    const Settings& settings() const { return m_settings; }
    void setSettings(const Settings& settings);

    /// While it plays, and once that is loaded.
    std::optional<std::int64_t> comingFrame() const;
    /// How much of the present frame's time has passed, so many milliseconds from now. From 0 to 1.
    double fractionOfFrame(double milliseconds) const;

    /// Goes on, if the next frame is due and loaded. The caller sees to it that the present one is painted.
    bool advanceIfDue();
    /// Tells whether every pane has painted a frame.
    std::function<bool(std::int64_t)> hasBeenSeen;

Q_SIGNALS:
    void changed();

private:
    std::optional<std::int64_t> frameAfter(std::int64_t steps) const;
    double now() const { return static_cast<double>(m_time.nsecsElapsed()) / 1e6; }
    void follow();
    void prefetch(const ImageRequest& shown);

    Document* m_document;
    Jobs* m_jobs;
    Settings m_settings;
    QTimer m_clock;
    QElapsedTimer m_time;
    /// When the present frame was due.
    double m_began = 0;
    std::optional<ImageRequest> m_shown;
    /// In a run of frames that follow each other: the present one's place, and the last that is loaded.
    std::int64_t m_place = 0;
    std::shared_ptr<std::atomic<std::int64_t>> m_loaded;
};

}  // namespace texelscope
