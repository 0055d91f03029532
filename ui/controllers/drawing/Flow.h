#pragma once

#include "core/display/Presenter.h"
#include "core/view/looks/PathLook.h"
#include "ui/controllers/Hardware.h"
#include "ui/controllers/Player.h"

namespace texelscope {

/// Keeps the streamlines of the current field up to date, and its particles moving.
class Flow : public QObject {
    Q_OBJECT

public:
    struct Traced {
        PathRequest request;
        std::shared_ptr<const GlResource> vertices;
        Renderer::Report report;
    };

    Flow(Document& document, const Player& player, const Hardware& hardware, Jobs& jobs);

    const std::optional<Traced>& streamlines() const { return m_streamlines; }
    const std::optional<Traced>& particles() const { return m_particles; }
    /// Why the current field can have no paths. Empty if it can.
    std::string obstacle() const { return m_grid ? m_grid->obstacle() : std::string(); }
    bool isOnGpu() const { return m_hardware->isOnGpu(); }

    /// Traces again, although nothing has changed.
    void restart();

Q_SIGNALS:
    void traced();

private:
    void follow();
    void measure(const Item& item);
    void stepParticles();
    void post(const PathRequest& request, std::string_view key, std::optional<Traced>& result);

    Document* m_document;
    const Player* m_player;
    const Hardware* m_hardware;
    Jobs* m_jobs;
    /// The field at its first frame, and its grid.
    std::optional<ImageRequest> m_field;
    std::shared_ptr<const FieldGrid> m_grid;
    bool m_isMeasured = false;
    std::optional<PathRequest> m_asked;
    std::optional<Traced> m_streamlines;
    std::optional<Traced> m_particles;
    QTimer m_clock;
    QElapsedTimer m_sinceStep;
    std::uint32_t m_tick = 0;
};

}  // namespace texelscope
