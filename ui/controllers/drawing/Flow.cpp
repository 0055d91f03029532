#include "ui/controllers/drawing/Flow.h"

#include "core/base/Stopwatch.h"
#include "core/display/Presenter.h"

namespace texelscope {
namespace {

constexpr std::string_view streamlinesKey = "streamlines";
constexpr std::string_view particlesKey = "particles";
constexpr std::string_view speedsKey = "speeds";
constexpr int stepMilliseconds = 16;

Flow::Traced tracePaths(const PathRequest& request, DeviceContext& context, const Task& task) {
    const ReadyPaths ready(request, context, task);
    const Stopwatch stopwatch;
    const Presentation shown = Presenter::of(context).present(context.backend(), ready.tracing);
    return {request, shown.textures.front(), {shown.path, shown.whyCopy, stopwatch.milliseconds()}};
}

}  // namespace

Flow::Flow(Document& document, const Player& player, const Hardware& hardware, Jobs& jobs)
    : m_document(&document), m_player(&player), m_hardware(&hardware), m_jobs(&jobs) {
    m_clock.setInterval(stepMilliseconds);
    connect(&document, &Document::changed, this, &Flow::follow);
    connect(&m_clock, &QTimer::timeout, this, &Flow::stepParticles);
}

void Flow::restart() {
    m_field.reset();
    follow();
}

void Flow::follow() {
    const Item* const item = m_document->current();
    std::optional<ImageRequest> field =
        item != nullptr && item->field ? std::optional(item->fieldImage()) : std::nullopt;
    if (field) field->subresource.frame = 0;
    if (std::exchange(m_field, field) != field) {
        for (const std::string_view key : {streamlinesKey, particlesKey, speedsKey}) m_jobs->abandon(key);
        m_grid = field ? std::make_shared<const FieldGrid>(*item->field, item->size()) : nullptr;
        m_streamlines = m_particles = std::nullopt;
        m_asked.reset();
        m_isMeasured = false;
        m_tick = 0;
    }
    if (field && item->view.field.showsVectors() && !std::exchange(m_isMeasured, true)) measure(*item);
    const std::optional<PathRequest> wanted = field ? streamlinesOf(*item, m_grid) : std::nullopt;
    if (std::exchange(m_asked, wanted) != wanted && wanted) post(*wanted, streamlinesKey, m_streamlines);
    if (!wanted) {
        m_jobs->abandon(streamlinesKey);
        m_streamlines.reset();
    }
    if (!field || !particlesOf(*item, m_grid, isOnGpu())) {
        m_jobs->abandon(particlesKey);
        m_particles.reset();
        m_clock.stop();
    } else if (!m_clock.isActive()) {
        m_clock.start();
        m_sinceStep.start();
    }
}

void Flow::measure(const Item& item) {
    m_jobs->compute(
        {tr("Measuring"), {Priority::Statistics, std::string(speedsKey)}},
        [image = item.fieldImage()](DeviceContext& context, const Task& task) {
            return speedsOf(context, image, task);
        },
        [this](const Speeds& speeds) {
            m_document->edit([&](ViewState& view) { view.field.speeds = speeds; });
            // A simulation often starts from rest, and a later frame must then give the scale.
            m_isMeasured = speeds.typical > 0 || m_field->node->layout().frames == 1;
        });
}

void Flow::stepParticles() {
    if (m_jobs->isRunning(particlesKey)) return;
    PathRequest request = particlesOf(*m_document->current(), m_grid, isOnGpu()).value();
    const double milliseconds = std::min<double>(m_sinceStep.restart(), 3 * stepMilliseconds);
    Paths& paths = request.paths;
    paths.duration *= static_cast<float>(std::max(milliseconds, 1.0) / stepMilliseconds);
    paths.tick = m_tick++;
    if (const std::optional<std::int64_t> next = m_player->comingFrame()) {
        request.nextFrame = *next;
        paths.blendBefore = static_cast<float>(m_player->fractionOfFrame(-milliseconds));
        paths.blendAfter = static_cast<float>(m_player->fractionOfFrame(0));
    }
    post(request, particlesKey, m_particles);
}

void Flow::post(const PathRequest& request, std::string_view key, std::optional<Traced>& result) {
    const auto giveUp = [this](const std::exception_ptr& failure) {
        m_document->edit([&](ViewState& view) {
            view.field.showsParticles = false;
            view.field.showsStreamlines = view.field.showsStreamlines && !isA<BeyondBudget>(failure);
        });
        Q_EMIT m_jobs->failed(failure);
    };
    m_jobs->compute({tr("Tracing"), {Priority::Loading, std::string(key), true}, giveUp},
                    std::bind_front(tracePaths, request), [this, &result](Traced found) {
                        result = std::move(found);
                        Q_EMIT traced();
                    });
}

}  // namespace texelscope
