#include "ui/models/Renderer.h"

#include "core/data/Stopwatch.h"
#include "core/engine/Sampling.h"

namespace texelscope {
namespace {

constexpr std::string_view viewsKey = "views";

Slice sliceFor(const PaneRequest& request) {
    Slice slice = request.mapping.slice();
    slice.sampler.interpolation = request.interpolation;
    const std::vector<int>& channels = request.channels;
    if (channels.size() > 1) slice.lanes = 4;
    // Grey fills red, green and blue. Without alpha, the last lane is drawn but not used.
    slice.channels = channels.size() > 2 ? std::array{channels[0], channels[1], channels[2], channels.back()}
                                         : std::array{channels[0], channels[0], channels[0], channels.back()};
    return slice;
}

std::vector<std::vector<Number>> labelsFor(Pipeline& pipeline, const PaneRequest& request, const Task& task) {
    std::vector<Int3> texels;
    for (const Region& texel : splitIntoSlabs(request.mapping.visibleTexels(), 1))
        texels.push_back(texel.begin.as<int>());
    std::vector<std::vector<Number>> labels;
    labels.reserve(request.channels.size());
    for (const int channel : request.channels)
        labels.push_back(valuesAt(pipeline, request.image, channel, texels, task));
    return labels;
}

}  // namespace

Renderer::Renderer(Jobs& jobs, DisplayPath preferred) : m_jobs(&jobs) {
    m_surface.create();
    const auto openDisplay = [this, preferred](Pipeline& pipeline, const Task&) {
        pipeline.openDisplay(m_surface, preferred);
        return true;
    };
    jobs.compute({.terms = {Priority::View}}, openDisplay, [](bool) {});
}

void Renderer::request(std::vector<PaneRequest> wanted) {
    std::erase_if(wanted, [](const PaneRequest& request) { return request.mapping.covered().isEmpty(); });
    if (wanted == m_wanted) return;
    const bool sameDataset = !wanted.empty() && !m_wanted.empty() &&
                             wanted.front().image.dataset == m_wanted.front().image.dataset;
    m_wanted = std::move(wanted);
    if (!sameDataset) m_jobs->abandon(viewsKey);
    if (m_wanted.empty()) m_frames = {};
    post(outOfDate(), sameDataset);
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
        const PaneFrame* const shown = frame(request.mapping.axes().normal);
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
        [this](Batch batch) {
            for (std::optional<PaneFrame>& old : m_frames)
                if (old && old->request.image.dataset != batch.frames.front().request.image.dataset)
                    old.reset();
            for (PaneFrame& frame : batch.frames)
                m_frames.at(frame.request.mapping.axes().normal) = std::move(frame);
            m_report = std::move(batch.report);
            Q_EMIT rendered();
            // A pane that was moved and moved back during this job is out of date only now.
            if (!m_jobs->isRunning(viewsKey)) post(outOfDate(), true);
        });
}

Renderer::Batch Renderer::draw(Pipeline& pipeline, const std::vector<PaneRequest>& requests,
                               const Task& task) {
    const Stopwatch stopwatch;
    std::vector<Slice> slices(requests.size());
    std::ranges::transform(requests, slices.begin(), sliceFor);
    const Presentation shown = pipeline.presenter().present(pipeline.backend(), pipeline.residency(),
                                                            requests.front().image, slices, task);

    Batch batch{.report = {shown.path, shown.whyCopy, stopwatch.milliseconds()}};
    for (const PaneRequest& request : requests) {
        batch.frames.push_back({request, shown.textures[batch.frames.size()]});
        if (request.labelled) batch.frames.back().labels = labelsFor(pipeline, request, task);
    }
    return batch;
}

}  // namespace texelscope
