#include "ui/controllers/drawing/VolumeRenderer.h"

#include "core/base/Stopwatch.h"
#include "core/display/Presenter.h"
#include "core/scene/items/ItemGraph.h"

#include <thread>

namespace texelscope {
namespace {

constexpr std::string_view movingKey = "volume";
constexpr std::string_view restingKey = "volume in full";
constexpr std::string_view reducingKey = "reducing";
constexpr double momentMilliseconds = 25;
constexpr int firstShadowRays = 3;

/// Waits for long enough that the pause between two moves of a drag is not taken for a rest. Other jobs go
/// on.
void awaitRest(const Task& task) {
    constexpr double restMilliseconds = 120;
    for (const Stopwatch stopwatch; stopwatch.milliseconds() < restMilliseconds; task.yield())
        std::this_thread::sleep_for(std::chrono::microseconds(500));
}

VolumeRenderer::Frame drawVolume(int itemId, const VolumePicture& wanted, double detail, int shadowRays,
                                 DeviceContext& context, const Task& task) {
    if (shadowRays == firstShadowRays) awaitRest(task);
    const QSize size = (QSize(wanted.scene.rays.width, wanted.scene.rays.height) * detail).expandedTo({1, 1});
    DrawablePicture drawable(wanted.resized(size.width(), size.height()), context, task, 0);
    VolumePicture& picture = drawable.picture;
    picture.scene.rays.shadowRays = shadowRays;
    const ReadyPicture loaded(picture, context.backend(), context.residency(), task);
    const auto present = [&](const VolumePicture& drawn) {
        return Presenter::of(context).present(context.backend(), context.residency(), drawn, task);
    };
    const Stopwatch stopwatch;
    const Presentation shown = present(picture);
    VolumeRenderer::Frame frame{
        itemId, wanted.subresource, shown.textures.front(), size, detail, {}, drawable.reduction, shadowRays};
    if (picture.hasPaths) frame.depthTexture = present(picture.giving(RayOutput::Depths)).textures.front();
    if (picture.hasMeasurements)
        frame.depths = std::make_shared<const DepthMap>(depthsOf(context, picture, 512, task));
    frame.report = {shown.path, shown.whyCopy, stopwatch.milliseconds()};
    return frame;
}

bool haveOtherSteps(const VolumePicture& one, const VolumePicture& other) {
    return !std::ranges::equal(one.images, other.images,
                               [](const ImageRequest& own, const ImageRequest& others) {
                                   return !differInSteps(*own.node, *others.node);
                               });
}

}  // namespace

void VolumeRenderer::request(int itemId, std::optional<VolumePicture> wanted) {
    if (wanted == m_wanted && itemId == m_itemId) return;
    const bool goesOn = std::exchange(m_itemId, itemId) == itemId && wanted && m_wanted;
    if (!goesOn) m_frame.reset();
    // A picture of older steps that is nearly done is still shown, so that the view follows a slider.
    constexpr std::int64_t patienceMilliseconds = 150;
    if (!goesOn ||
        (haveOtherSteps(*wanted, *m_wanted) && m_jobs->millisecondsOf(movingKey) > patienceMilliseconds))
        m_jobs->abandon(movingKey);
    if (!goesOn || wanted->images != m_wanted->images) {
        m_jobs->abandon(reducingKey);
        m_isReducing = false;
    }
    m_wanted = std::move(wanted);
    constexpr int calmMilliseconds = 250;
    const bool waits = m_isHeld || (m_isHurried && m_sinceRestart.elapsed() < calmMilliseconds);
    if (!goesOn || !waits) restart();
}

void VolumeRenderer::setHurried(bool hurried) {
    if (std::exchange(m_isHurried, hurried) && !hurried) restart();
}

void VolumeRenderer::setHeld(bool held) {
    if (held) m_jobs->abandon(restingKey);
    if (std::exchange(m_isHeld, held) && !held) restart();
}

void VolumeRenderer::restart() {
    m_jobs->abandon(restingKey);
    m_sinceRestart.start();
    if (!m_wanted) return;
    const double detail = std::max(std::sqrt(momentMilliseconds / m_fullMilliseconds), 1.0 / 16);
    post(detail > 0.8 ? 1 : detail, 0, {Priority::Loading, std::string(movingKey), true});
}

bool VolumeRenderer::isDrawing() const {
    return m_jobs->isRunning(movingKey);
}

void VolumeRenderer::reduce() {
    const auto increment = [picture = *m_wanted](DeviceContext& context, const Task& task) {
        // Each increment ends in a new picture, of which the first should come soon.
        const DrawablePicture drawable(picture, context, task, task.progress() > 0 ? 1000 : 200);
        return drawable.reduction ? drawable.reduction->fraction : 1.0;
    };
    m_jobs->computeIncrementally({tr("Reducing"), {Priority::Statistics, std::string(reducingKey)}},
                                 increment, [this](double fraction) {
                                     m_isReducing = fraction < 1;
                                     restart();
                                     return m_isReducing;
                                 });
}

void VolumeRenderer::post(double detail, int shadowRays, const JobTerms& terms) {
    m_jobs->compute({shadowRays > 0 ? tr("Adding shadows") : tr("Drawing"), terms},
                    std::bind_front(drawVolume, m_itemId, *m_wanted, detail, shadowRays),
                    [this](Frame frame) { take(std::move(frame)); });
}

void VolumeRenderer::take(Frame frame) {
    if (frame.shadowRays == 0) m_fullMilliseconds = frame.report.milliseconds / (frame.detail * frame.detail);
    m_frame = std::move(frame);
    Q_EMIT rendered();
    if (!m_frame || !m_wanted) return;
    if (m_frame->reduction && m_frame->reduction->fraction < 1 && !std::exchange(m_isReducing, true))
        reduce();
    if (m_isHeld || m_jobs->isRunning(movingKey)) return;
    // Each picture has four times the shadow rays of the one before, so all before the last add a third.
    const int most = m_wanted->scene.rays.shadowRays;
    const JobTerms resting{Priority::Background, std::string(restingKey)};
    if (m_frame->detail < 1)
        post(1, 0, resting);
    else if (m_frame->shadowRays < most)
        post(1, std::min(std::max(4 * m_frame->shadowRays, firstShadowRays), most), resting);
}

}  // namespace texelscope
