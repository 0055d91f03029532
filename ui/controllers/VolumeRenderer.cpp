#include "ui/controllers/VolumeRenderer.h"

#include "core/base/Stopwatch.h"
#include "core/display/Presenter.h"
#include "core/view/scene/ItemGraph.h"

namespace texelscope {
namespace {

constexpr std::string_view movingKey = "volume";
constexpr std::string_view restingKey = "volume in full";
constexpr std::string_view reducingKey = "reducing";
constexpr double momentMilliseconds = 25;

VolumeRenderer::Frame drawVolume(int itemId, const VolumePicture& wanted, double detail,
                                 DeviceContext& context, const Task& task) {
    DrawablePicture drawable(wanted, context, task, 0);
    VolumePicture& picture = drawable.picture;
    Rays& rays = picture.scene.rays;
    const QSize size = (QSize(rays.width, rays.height) * detail).expandedTo({1, 1});
    const Real3 pixel =
        Real3{1.0 * rays.width, 1.0 * rays.height, 1} / Int3{size.width(), size.height(), 1}.as<double>();
    rays.pixelToEye = rays.pixelToEye * Transform::scaling(pixel).as<float>();
    rays.width = size.width();
    rays.height = size.height();
    const ReadyPicture loaded(picture, context.backend(), context.residency(), task);
    const Stopwatch stopwatch;
    const Presentation shown =
        Presenter::of(context).present(context.backend(), context.residency(), picture, task);
    return {itemId,
            wanted.image.subresource,
            shown.textures.front(),
            size,
            detail,
            {shown.path, shown.whyCopy, stopwatch.milliseconds()},
            drawable.reduction};
}

}  // namespace

void VolumeRenderer::request(int itemId, std::optional<VolumePicture> wanted) {
    if (wanted == m_wanted && itemId == m_itemId) return;
    const bool goesOn = std::exchange(m_itemId, itemId) == itemId && wanted && m_wanted;
    if (!goesOn) m_frame.reset();
    // A picture of older steps that is nearly done is still shown, so that the view follows a slider.
    constexpr std::int64_t patienceMilliseconds = 150;
    if (!goesOn || (differInSteps(*wanted->image.node, *m_wanted->image.node) &&
                    m_jobs->millisecondsOf(movingKey) > patienceMilliseconds))
        m_jobs->abandon(movingKey);
    if (!goesOn || wanted->image != m_wanted->image) {
        m_jobs->abandon(reducingKey);
        m_isReducing = false;
    }
    m_wanted = std::move(wanted);
    constexpr int calmMilliseconds = 250;
    if (!goesOn || !m_isHurried || m_sinceRestart.elapsed() >= calmMilliseconds) restart();
}

void VolumeRenderer::setHurried(bool hurried) {
    if (std::exchange(m_isHurried, hurried) && !hurried) restart();
}

void VolumeRenderer::restart() {
    m_jobs->abandon(restingKey);
    m_sinceRestart.start();
    if (!m_wanted) return;
    const double detail = std::max(std::sqrt(momentMilliseconds / m_fullMilliseconds), 1.0 / 16);
    post(detail > 0.8 ? 1 : detail, {Priority::Loading, std::string(movingKey), true});
}

bool VolumeRenderer::isDrawing() const {
    return m_jobs->isRunning(movingKey);
}

void VolumeRenderer::reduce() {
    const auto increment = [image = m_wanted->image](DeviceContext& context, const Task& task) {
        // Each increment ends in a new picture, of which the first should come soon.
        const auto proxy = context.provider().preview(image, task, task.progress() > 0 ? 1000 : 200);
        return proxy ? proxy->fraction : 1.0;
    };
    m_jobs->computeIncrementally({tr("Reducing"), {Priority::Statistics, std::string(reducingKey)}},
                                 increment, [this](double fraction) {
                                     m_isReducing = fraction < 1;
                                     restart();
                                     return m_isReducing;
                                 });
}

void VolumeRenderer::post(double detail, const JobTerms& terms) {
    m_jobs->compute({tr("Drawing"), terms}, std::bind_front(drawVolume, m_itemId, *m_wanted, detail),
                    [this](Frame frame) {
                        m_fullMilliseconds = frame.report.milliseconds / (frame.detail * frame.detail);
                        m_frame = std::move(frame);
                        Q_EMIT rendered();
                        if (m_frame->reduction && m_frame->reduction->fraction < 1 &&
                            !std::exchange(m_isReducing, true))
                            reduce();
                        if (m_frame->detail < 1 && !m_jobs->isRunning(movingKey))
                            post(1, {Priority::Background, std::string(restingKey)});
                    });
}

}  // namespace texelscope
