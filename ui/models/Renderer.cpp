#include "ui/models/Renderer.h"

#include "core/data/Stopwatch.h"
#include "core/engine/Sampling.h"

namespace texelscope {
namespace {

constexpr std::string_view viewsKey = "views";
constexpr std::string_view restKey = "rest of the volume";

/// A job that is younger is left to finish, so that a drag shows pictures on its way.
constexpr std::int64_t patienceMilliseconds = 150;

Steps stepsOf(const PaneRequest& request) {
    return request.canvases.empty() ? Steps() : request.canvases.front().patches.front().image.steps;
}

TileLabels labelsFor(Pipeline& pipeline, const ImageRequest& image, const Tile& tile,
                     const std::vector<int>& channels, const Task& task) {
    std::vector<Int3> texels;
    for (const Region& texel : splitIntoSlabs(tile.visibleTexels(), 1))
        texels.push_back(texel.begin.as<int>());
    TileLabels labels;
    labels.reserve(channels.size());
    for (const int channel : channels) labels.push_back(valuesAt(pipeline, image, channel, texels, task));
    return labels;
}

}  // namespace

PaneFrame annotatedFrameOf(const PaneRequest& request, Pipeline& pipeline, const Task& task) {
    PaneFrame frame{.request = request, .labels = std::vector<TileLabels>(request.labelled.size())};
    for (std::size_t index = 0; index < frame.labels.size(); ++index)
        if (const std::optional<ImageRequest>& image = request.labelled[index])
            frame.labels[index] = labelsFor(pipeline, *image, request.tiles[index], request.channels, task);
    if (request.arrows) frame.arrows = valuesOf(*request.arrows, pipeline, task);
    return frame;
}

std::vector<float> valuesOf(const Patch& patch, Pipeline& pipeline, const Task& task) {
    const Resident resident = pipeline.residency().covering(patch.image, footprintOf(patch), task);
    const std::span<const float> values = pipeline.backend().draw(resident.operand(), patch.slice);
    return {values.begin(), values.end()};
}

Renderer::Renderer(Jobs& jobs, DisplayPath preferred) : m_jobs(&jobs) {
    m_surface.create();
    const auto openDisplay = [this, preferred](Pipeline& pipeline, const Task&) {
        pipeline.openDisplay(m_surface, preferred);
        return true;
    };
    jobs.compute({.terms = {Priority::View}}, openDisplay, [](bool) {});
}

void Renderer::request(std::vector<PaneRequest> wanted) {
    if (wanted == m_wanted) return;
    const bool sameItem =
        !wanted.empty() && !m_wanted.empty() && wanted.front().itemId == m_wanted.front().itemId;
    const bool isOverdue = sameItem && stepsOf(wanted.front()) != stepsOf(m_wanted.front()) &&
                           m_jobs->millisecondsOf(viewsKey) > patienceMilliseconds;
    m_wanted = std::move(wanted);
    if (!sameItem)
        for (const std::string_view key : {viewsKey, restKey}) m_jobs->abandon(key);
    if (m_wanted.empty()) m_frames = {};
    if (isOverdue) m_jobs->abandon(viewsKey);
    post(outOfDate(), sameItem);
}

void Renderer::restart() {
    post(m_wanted, false);
}

const PaneFrame* Renderer::frame(int axis) const {
    const std::optional<PaneFrame>& frame = m_frames.at(axis);
    return frame ? &*frame : nullptr;
}

std::vector<PaneRequest> Renderer::outOfDate() const {
    std::vector<PaneRequest> requests = m_wanted;
    std::erase_if(requests, [this](const PaneRequest& request) {
        const PaneFrame* const shown = frame(request.axis);
        return shown != nullptr && shown->request == request;
    });
    return requests;
}

void Renderer::post(std::vector<PaneRequest> requests, bool letsRunningFinish) {
    if (requests.empty()) return;
    m_jobs->compute(
        {tr("Drawing"), {Priority::View, std::string(viewsKey), letsRunningFinish}},
        [requests = std::move(requests)](Pipeline& pipeline, const Task& task) {
            return draw(pipeline, requests, task);
        },
        [this](Batch batch) { take(std::move(batch)); });
}

void Renderer::take(Batch batch) {
    for (PaneFrame& frame : batch.frames) {
        for (std::optional<PaneFrame>& old : m_frames)
            if (old && old->request.itemId != frame.request.itemId) old.reset();
        m_frames.at(frame.request.axis) = std::move(frame);
    }
    if (!batch.frames.empty()) m_report = std::move(batch.report);
    Q_EMIT rendered();
    if (!batch.awaited) {
        // A pane that was moved and moved back during this job is out of date only now.
        if (!m_jobs->isRunning(viewsKey)) post(outOfDate(), true);
        return;
    }
    const auto read = [image = *batch.awaited](Pipeline& pipeline, const Task& task) {
        pipeline.residency().whole(image, task);
        return true;
    };
    m_jobs->compute({tr("Reading"), {Priority::Loading, std::string(restKey)}}, read,
                    [this](bool) { post(outOfDate(), true); });
}

Renderer::Batch Renderer::draw(Pipeline& pipeline, std::vector<PaneRequest> requests, const Task& task) {
    const Stopwatch stopwatch;
    std::optional<ImageRequest> awaited;
    std::erase_if(requests, [&](const PaneRequest& request) {
        const std::optional<ImageRequest> delay =
            request.canvases.empty() ? std::nullopt : delayOf(request.canvases.front(), pipeline.residency());
        if (delay) awaited = delay;
        return delay.has_value();
    });
    std::vector<Canvas> canvases;
    for (const PaneRequest& request : requests) {
        canvases.insert(canvases.end(), request.canvases.begin(), request.canvases.end());
        for (const auto& [id, canvas] : request.overlays) canvases.push_back(canvas);
    }
    const Presentation shown =
        pipeline.presenter().present(pipeline.backend(), pipeline.residency(), canvases, task);
    Batch batch{.report = {shown.path, shown.whyCopy, stopwatch.milliseconds()}, .awaited = awaited};
    for (auto texture = shown.textures.begin(); const PaneRequest& request : requests) {
        const auto overlays = texture + std::ssize(request.canvases);
        const auto end = overlays + std::ssize(request.overlays);
        PaneFrame& frame = batch.frames.emplace_back(annotatedFrameOf(request, pipeline, task));
        frame.textures.assign(texture, overlays);
        frame.overlays.assign(overlays, end);
        texture = end;
    }
    return batch;
}

}  // namespace texelscope
