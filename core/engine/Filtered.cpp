#include "core/engine/Filtered.h"

namespace texelscope {
namespace {

class FilteredSource final : public Source {
public:
    FilteredSource(Engine& engine, ImageRequest request, Task task)
        : m_engine(&engine), m_task(std::move(task)), m_request(std::move(request)),
          m_milliseconds(m_request.steps.size()) {}

    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override {
        std::unique_lock lock(m_mutex);
        if (!m_texels || m_request.subresource != subresource) {
            m_texels = {};
            m_request.subresource = subresource;
            m_texels = m_engine->call(
                [this](Pipeline& pipeline, const Task& task) { return compute(pipeline.residency(), task); },
                m_task);
        }
        const HostBuffer texels = m_texels;
        const ImageShape shape = m_request.shape();
        lock.unlock();
        copyRegion(shape, texels.bytes(), region, out);
    }

    const std::vector<double>& milliseconds() const { return m_milliseconds; }

private:
    HostBuffer compute(Residency& residency, const Task& task) const {
        const bool wasResident = residency.holds(m_request);
        ImageRequest stage{m_request.dataset, m_request.subresource};
        const bool inputWasResident = residency.holds(stage);
        std::vector<double> milliseconds = m_milliseconds;
        for (const Step& step : m_request.steps) {
            stage.steps.push_back(step);
            milliseconds[stage.steps.size() - 1] += residency.whole(stage, task).image->milliseconds;
        }
        HostBuffer texels = residency.whole(m_request, task).image->onHost(task);
        m_milliseconds = std::move(milliseconds);
        // Writing a long series must not push out what is on screen.
        if (!wasResident && !inputWasResident)
            residency.forget([&](const ImageRequest& held) { return held.hasSameOrigin(m_request); });
        return texels;
    }

    Engine* m_engine;
    Task m_task;
    mutable std::mutex m_mutex;
    /// The image that was read last.
    mutable ImageRequest m_request;
    mutable HostBuffer m_texels;
    mutable std::vector<double> m_milliseconds;
};

}  // namespace

Filtered filtered(Engine& engine, const std::shared_ptr<const Dataset>& dataset, const Steps& steps,
                  const Task& task) {
    if (steps.empty()) return {*dataset, std::make_shared<std::vector<double>>()};
    const ImageRequest request{.dataset = dataset, .steps = steps};
    const auto source = std::make_shared<FilteredSource>(engine, request, task);
    Filtered result{request.described(), {source, &source->milliseconds()}};
    result.dataset.source = source;
    return result;
}

}  // namespace texelscope
