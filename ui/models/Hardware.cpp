#include "ui/models/Hardware.h"

namespace texelscope {
namespace {

Hardware::State stateOf(Pipeline& pipeline, const Task& /*task*/) {
    return {pipeline.backend().identity(), describeDevices(), pipeline.whyNotGpu()};
}

}  // namespace

Hardware::Hardware(Jobs& jobs) : m_jobs(&jobs) {
    jobs.compute({.terms = {Priority::View}}, stateOf, [this](State state) { take(std::move(state)); });
    connect(&m_sampler, &QTimer::timeout, this, &Hardware::sampleMemory);
    m_sampler.setInterval(sampleMilliseconds);
}

void Hardware::use(std::optional<int> device) {
    const BackendChoice choice{device ? BackendKind::Cuda : BackendKind::Cpu, device};
    m_jobs->select(choice, stateOf, [this](State state) {
        take(std::move(state));
        Q_EMIT switched();
    });
}

void Hardware::take(State state) {
    m_state = std::move(state);
    m_history.clear();
    m_sampler.start();
    sampleMemory();
    Q_EMIT described();
}

PoolUsage Hardware::usage() const {
    return m_jobs->engine().ledger()->usage(m_state && m_state->inUse.device ? MemoryPool::Device
                                                                             : MemoryPool::Host);
}

void Hardware::sampleMemory() {
    // A device that cannot be measured has already failed a job that the user asked for.
    const auto ignore = [](const std::exception_ptr&) {};
    m_jobs->compute(
        {.terms = {Priority::View, "memory", true}, .onFailure = ignore},
        [](Pipeline& pipeline, const Task&) { return pipeline.backend().memory(); },
        [this](const MemoryAmounts& memory) {
            m_memory = memory;
            m_history.push_back(usage().current);
            if (m_history.size() > historyLength) m_history.pop_front();
            Q_EMIT sampled();
        });
}

}  // namespace texelscope
