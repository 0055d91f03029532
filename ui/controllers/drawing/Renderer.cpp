#include "ui/controllers/drawing/Renderer.h"

#include "core/base/Stopwatch.h"
#include "core/display/Presenter.h"
#include "core/scene/items/ItemGraph.h"

namespace texelscope {
namespace {

constexpr std::string_view viewsKey = "views";
constexpr std::string_view restKey = "rest of the volume";
constexpr std::string_view refiningKey = "refining";

/// A job that is younger is left to finish, so that a drag shows pictures on its way.
constexpr std::int64_t patienceMilliseconds = 150;

bool showOtherSteps(const PaneRequest& one, const PaneRequest& other) {
    const auto nodeOf = [](const PaneRequest& request) {
        return request.canvases.front().patches.front().image.node;
    };
    return !one.canvases.empty() && !other.canvases.empty() && differInSteps(*nodeOf(one), *nodeOf(other));
}

std::vector<Canvas> canvasesOf(const PaneRequest& request) {
    std::vector<Canvas> canvases = request.canvases;
    for (const auto& [id, canvas] : request.layers) canvases.push_back(canvas);
    return canvases;
}

}  // namespace

Renderer::Renderer(Jobs& jobs, DisplayPath preferred) : m_jobs(&jobs) {
    m_surface.create();
    const auto openDisplay = [this, preferred](DeviceContext& context, const Task&) {
        Presenter::open(context, m_surface, preferred);
        return true;
    };
    jobs.compute({.terms = {Priority::View}}, openDisplay, [](bool) {});
}

void Renderer::request(std::vector<PaneRequest> wanted) {
    if (wanted == m_wanted) return;
    const bool sameItem =
        !wanted.empty() && !m_wanted.empty() && wanted.front().itemId == m_wanted.front().itemId;
    const bool isOverdue = sameItem && showOtherSteps(wanted.front(), m_wanted.front()) &&
                           m_jobs->millisecondsOf(viewsKey) > patienceMilliseconds;
    m_wanted = std::move(wanted);
    if (!sameItem)
        for (const std::string_view key : {viewsKey, restKey, refiningKey}) m_jobs->abandon(key);
    if (!sameItem) m_refined.clear();
    if (m_wanted.empty()) m_frames.clear();
    if (isOverdue) m_jobs->abandon(viewsKey);
    post(outOfDate(), sameItem);
}

void Renderer::restart() {
    m_refined.clear();
    post(m_wanted, false);
}

bool Renderer::isDrawing() const {
    return m_jobs->isRunning(viewsKey);
}

const PaneFrame* Renderer::frame(int itemId, int axis) const {
    const auto found = m_frames.find({itemId, axis});
    return found != m_frames.end() ? &found->second : nullptr;
}

std::vector<PaneRequest> Renderer::outOfDate() const {
    std::vector<PaneRequest> requests = m_wanted;
    std::erase_if(requests, [this](const PaneRequest& request) {
        const PaneFrame* const shown = frameFor(request);
        return shown != nullptr && shown->request == request;
    });
    return requests;
}

void Renderer::post(std::vector<PaneRequest> requests, bool letsRunningFinish) {
    if (requests.empty()) return;
    m_jobs->compute(
        {tr("Drawing"), {Priority::View, std::string(viewsKey), letsRunningFinish}},
        [requests = std::move(requests), known = progressiveSlices()](
            DeviceContext& context, const Task& task) { return draw(context, requests, known, task); },
        [this](Batch batch) { take(std::move(batch)); });
}

void Renderer::take(Batch batch) {
    for (PaneFrame& frame : batch.frames) {
        const std::pair key(frame.request.itemId, frame.request.axis);
        m_frames.insert_or_assign(key, std::move(frame));
    }
    std::erase_if(m_frames, [this](const auto& entry) {
        return std::ranges::count(m_wanted, entry.first.first, &PaneRequest::itemId) == 0;
    });
    if (!batch.frames.empty()) m_report = std::move(batch.report);
    Q_EMIT rendered();
    refine();
    if (!batch.awaited) {
        // A pane that was moved and moved back during this job is out of date only now.
        if (!m_jobs->isRunning(viewsKey)) post(outOfDate(), true);
        return;
    }
    const auto read = [image = *batch.awaited](DeviceContext& context, const Task& task) {
        context.provider().hold(image, task);
        return true;
    };
    m_jobs->compute({tr("Reading"), {Priority::Loading, std::string(restKey)}}, read,
                    [this](bool) { post(outOfDate(), true); });
}

Renderer::ProgressiveSlices Renderer::progressiveSlices() const {
    ProgressiveSlices all;
    for (const PaneRequest& request : m_wanted)
        if (const PaneFrame* const shown = frameFor(request))
            all.insert(all.end(), shown->progressiveSlices.begin(), shown->progressiveSlices.end());
    return all;
}

void Renderer::refine() {
    if (std::exchange(m_refined, progressiveSlices()) == m_refined) return;
    const auto isRough = [this](const PaneRequest& request) {
        return frameFor(request) != nullptr && frameFor(request)->exactFraction < 1;
    };
    m_jobs->abandon(refiningKey);
    if (std::ranges::none_of(m_wanted, isRough)) return;
    const auto increment = [all = m_refined](DeviceContext& context, const Task& task) {
        constexpr double incrementMilliseconds = 250;
        double least = 1;
        for (const std::shared_ptr<ProgressiveSlice>& progressive : all) {
            progressive->refine(context, task.quietly(), incrementMilliseconds);
            least = std::min(least, progressive->fraction());
        }
        task.report(least, 1.0);
        return least;
    };
    m_jobs->computeIncrementally(
        {tr("Reading slices"), {Priority::Statistics, std::string(refiningKey)}}, increment,
        [this, isRough](double fraction) {
            std::vector<PaneRequest> requests = m_wanted;
            std::erase_if(requests, [&, stale = outOfDate()](const PaneRequest& request) {
                return !isRough(request) && std::ranges::count(stale, request) == 0;
            });
            post(std::move(requests), true);
            return fraction < 1;
        });
}

Renderer::Batch Renderer::draw(DeviceContext& context, std::vector<PaneRequest> requests,
                               const ProgressiveSlices& known, const Task& task) {
    const Stopwatch stopwatch;
    std::optional<ImageRequest> awaited;
    std::erase_if(requests, [&](const PaneRequest& request) {
        const std::optional<ImageRequest> delay =
            request.canvases.empty() ? std::nullopt : delayOf(request.canvases.front(), context.provider());
        if (delay) awaited = delay;
        return delay.has_value();
    });
    std::vector<Canvas> canvases;
    for (const PaneRequest& request : requests)
        std::ranges::move(canvasesOf(request), std::back_inserter(canvases));
    Batch batch{.awaited = awaited};
    std::map<const Patch*, std::span<const float>> progressivePixels;
    for (auto canvas = canvases.cbegin(); const PaneRequest& request : requests) {
        PaneFrame& frame = batch.frames.emplace_back(annotatedFrameOf(request, context, task));
        for (const auto end = canvas + std::ssize(request.canvases) + std::ssize(request.layers);
             canvas != end; ++canvas)
            for (const Patch& patch : canvas->patches) {
                std::shared_ptr<ProgressiveSlice> slice = ProgressiveSlice::of(context, patch, known, task);
                if (!slice) continue;
                const ProgressiveSlice& progressive = *frame.progressiveSlices.emplace_back(std::move(slice));
                progressivePixels[&patch] = progressive.pixels();
                frame.exactFraction = std::min(frame.exactFraction, progressive.fraction());
                frame.smallerLevel = std::max(frame.smallerLevel, progressive.level());
            }
    }
    const Presentation shown = Presenter::of(context).present(context.backend(), context.residency(),
                                                              canvases, task, progressivePixels);
    batch.report = {shown.path, shown.whyCopy, stopwatch.milliseconds()};
    for (auto texture = shown.textures.begin(); PaneFrame & frame : batch.frames) {
        const auto layers = texture + std::ssize(frame.request.canvases);
        const auto end = layers + std::ssize(frame.request.layers);
        frame.textures.assign(texture, layers);
        frame.layers.assign(layers, end);
        texture = end;
    }
    return batch;
}

}  // namespace texelscope
