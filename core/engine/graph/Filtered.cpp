#include "core/engine/graph/Filtered.h"

#include "core/base/HostBudget.h"
#include "core/engine/streaming/Streamer.h"

namespace texelscope {
namespace {

class FilteredSource final : public Source {
public:
    FilteredSource(Engine& engine, ImageRequest request, Task task, Wanted wanted)
        : m_engine(&engine), m_task(std::move(task)), m_request(std::move(request)),
          m_milliseconds(m_request.steps.size()),
          m_isKeptWhole(
              wanted == Wanted::Everything &&
              engine.call([this](DeviceContext& context, const Task&) { return canKeep(context, m_request); },
                          m_task)) {}

    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override {
        const ImageRequest request{m_request.dataset, subresource, m_request.steps};
        std::unique_lock lock(m_mutex);
        if (m_last != subresource) {
            m_last.reset();
            m_texels = {};
            m_engine->call(
                [&](DeviceContext& context, const Task& task) {
                    m_brickBytes = context.budget().brickBytes();
                    if (m_isKeptWhole && canKeep(context, request))
                        m_texels = compute(context.residency(), request, task);
                },
                m_task);
            m_last = subresource;
        }
        const HostBuffer texels = m_texels;
        Streamer streamer(*m_engine, m_brickBytes, m_task);
        lock.unlock();
        if (texels) {
            copyRegion(request.shape(), texels.bytes(), region, out);
            return;
        }
        streamer.read(request, region, out);
        lock.lock();
        for (const auto& [step, milliseconds] : streamer.milliseconds())
            m_milliseconds.at(step) += milliseconds;
    }

    void prepare(const Task& task) const override { m_request.dataset->source->prepare(task); }
    bool isSequential() const override { return m_isKeptWhole; }
    Index3 chunkSize() const override { return m_isKeptWhole ? Source::chunkSize() : chunkSizeOf(m_request); }

    const std::vector<double>& milliseconds() const { return m_milliseconds; }

private:
    static bool canKeep(DeviceContext& context, const ImageRequest& request) {
        return context.budget().fits(request) && request.shape().bytes() <= hostBudget() / 4 * 3;
    }

    HostBuffer compute(Residency& residency, const ImageRequest& request, const Task& task) const {
        const bool wasResident = residency.holds(request);
        ImageRequest stage{request.dataset, request.subresource};
        const bool inputWasResident = residency.holds(stage);
        std::vector<double> milliseconds = m_milliseconds;
        for (const Step& step : request.steps) {
            stage.steps.push_back(step);
            milliseconds[stage.steps.size() - 1] += residency.whole(stage, task).image->milliseconds;
        }
        HostBuffer texels = residency.whole(request, task).image->onHost(task);
        m_milliseconds = std::move(milliseconds);
        // Writing a long series must not push out what is on screen.
        if (!wasResident && !inputWasResident)
            residency.forget([&](const ImageRequest& held) { return held.hasSameOrigin(request); });
        return texels;
    }

    Engine* m_engine;
    Task m_task;
    ImageRequest m_request;
    mutable std::vector<double> m_milliseconds;
    /// Each image is computed at once, and read from the host's copy. Otherwise regions are streamed.
    bool m_isKeptWhole;
    mutable std::mutex m_mutex;
    /// The image that was read last.
    mutable std::optional<Subresource> m_last;
    mutable HostBuffer m_texels;
    mutable std::int64_t m_brickBytes = 0;
};

}  // namespace

Filtered filtered(Engine& engine, const std::shared_ptr<const Dataset>& dataset, const Steps& steps,
                  const Task& task, Wanted wanted) {
    if (steps.empty()) return {*dataset, std::make_shared<std::vector<double>>()};
    const ImageRequest request{.dataset = dataset, .steps = steps};
    Filtered result{request.described()};
    const auto source = std::make_shared<FilteredSource>(engine, request, task, wanted);
    result.dataset.source = source;
    result.milliseconds = {source, &source->milliseconds()};
    return result;
}

}  // namespace texelscope
