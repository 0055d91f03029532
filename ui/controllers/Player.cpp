#include "ui/controllers/Player.h"

namespace texelscope {
namespace {

constexpr std::string_view prefetchKey = "prefetch";
constexpr std::int64_t framesAhead = 3;

}  // namespace

Player::Player(Document& document, Jobs& jobs) : m_document(&document), m_jobs(&jobs) {
    m_time.start();
    m_clock.setTimerType(Qt::PreciseTimer);
    m_clock.setInterval(1);
    connect(&m_clock, &QTimer::timeout, this, [this] {
        if (hasBeenSeen(m_shown->subresource.frame)) advanceIfDue();
    });
    connect(&document, &Document::changed, this, &Player::follow);
    connect(&jobs, &Jobs::failed, this, [this](const std::exception_ptr& failure) {
        if (!isA<Cancelled>(failure)) setPlaying(false);
    });
}

void Player::setPlaying(bool playing) {
    if (playing == isPlaying() || (playing && !m_shown)) return;
    if (playing && !frameAfter(1)) m_document->edit([](ViewState& view) { view.subresource.frame = 0; });
    if (playing) {
        m_began = now();
        m_clock.start();
        prefetch(*m_shown);
    } else {
        m_clock.stop();
    }
    Q_EMIT changed();
}

void Player::setSettings(const Settings& settings) {
    m_settings = settings;
    if (isPlaying()) prefetch(*m_shown);
    Q_EMIT changed();
}

std::optional<std::int64_t> Player::frameAfter(std::int64_t steps) const {
    const std::int64_t frames = m_shown->node->layout().frames;
    const std::int64_t frame = m_shown->subresource.frame + steps;
    return frame < frames || m_settings.loops ? std::optional(frame % frames) : std::nullopt;
}

std::optional<std::int64_t> Player::comingFrame() const {
    return isPlaying() && *m_loaded > m_place ? frameAfter(1) : std::nullopt;
}

double Player::fractionOfFrame(double milliseconds) const {
    return std::clamp((now() + milliseconds - m_began) * m_settings.rate / 1000, 0.0, 1.0);
}

void Player::follow() {
    const Item* const item = m_document->current();
    const std::optional<ImageRequest> shown =
        item != nullptr && item->dataset->layout.frames > 1 ? std::optional(item->image()) : std::nullopt;
    if (shown == m_shown) return;
    const bool isSameData = shown && m_shown && shown->node->source() == m_shown->node->source() &&
                            shown->node->layout().frames == m_shown->node->layout().frames;
    if (isSameData) m_shown->subresource.frame = frameAfter(1).value_or(-1);
    const bool followsOn = isSameData && shown == m_shown;
    m_shown = shown;
    ++m_place;
    if (!followsOn) {
        m_jobs->abandon(prefetchKey);
        m_loaded = std::make_shared<std::atomic<std::int64_t>>(m_place);
    }
    if (!isSameData) setPlaying(false);
    if (followsOn || isPlaying()) prefetch(*shown);
}

bool Player::advanceIfDue() {
    const double period = 1000 / m_settings.rate;
    const auto due = static_cast<std::int64_t>((now() - m_began) / period);
    if (due < 1) return false;
    if (!frameAfter(1)) setPlaying(false);
    if (!isPlaying() || (!m_settings.skips && *m_loaded <= m_place)) return false;
    const std::int64_t steps = m_settings.skips ? due : 1;
    // A frame that is late shortens the next, but a debt of more than one is forgiven.
    m_began = std::max(m_began + (static_cast<double>(steps) * period), now() - period);
    m_document->edit([frame = frameAfter(steps).value_or(m_shown->node->layout().frames - 1)](
                         ViewState& view) { view.subresource.frame = frame; });
    return true;
}

void Player::prefetch(const ImageRequest& shown) {
    std::vector<ImageRequest> wanted;
    for (std::int64_t steps = 1; steps <= framesAhead && frameAfter(steps); ++steps)
        wanted.emplace_back(shown).subresource.frame = *frameAfter(steps);
    const auto load = [shown, wanted, place = m_place, loaded = m_loaded](DeviceContext& context,
                                                                          const Task& task) {
        // A frame for which there is no room counts too. The view then loads it in place of the present one.
        for (std::int64_t count = 1; count <= std::ssize(wanted); ++count) {
            const bool allHeld = context.provider().prefetch(shown, std::span(wanted).first(count), task);
            if (allHeld || count == 1) *loaded = std::max(loaded->load(), place + count);
            if (!allHeld) break;
        }
        return true;
    };
    m_jobs->compute({.terms = {Priority::Prefetch, std::string(prefetchKey), true}}, load, [](bool) {});
}

}  // namespace texelscope
