#include "ui/controllers/Hardware.h"

#include "core/base/Text.h"
#include "core/data/sources/ReadCache.h"

#include <fmt/core.h>

namespace texelscope {
namespace {

Hardware::State stateOf(DeviceContext& context, const Task& /*task*/) {
    return {context.backend().identity(), describeDevices(), context.whyNotGpu()};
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
    return m_jobs->engine().ledger()->usage(isOnGpu() ? MemoryPool::Device : MemoryPool::Host);
}

std::vector<Allocation> Hardware::allocations() const {
    std::vector<Allocation> all = m_jobs->engine().ledger()->allocations();
    if (const std::int64_t cached = ReadCache::bytesHeld(); cached > 0)
        all.push_back({"Read cache", MemoryKind::Host, cached});
    return all;
}

void Hardware::setBudget(std::int64_t bytes) {
    constexpr std::int64_t least = 32 << 20;
    if (bytes < least)
        throw Error(fmt::format("it should be at least {}, such as 512M or 4G.", formatBytes(least)));
    const auto set = [bytes](DeviceContext& context, const Task&) {
        context.setBudget(bytes);
        return true;
    };
    m_jobs->compute({}, set, [this](bool) {
        sampleMemory();
        Q_EMIT switched();
    });
}

void Hardware::freeMemory() {
    const auto evict = [](DeviceContext& context, const Task&) {
        context.freeMemory();
        return true;
    };
    m_jobs->compute({tr("Freeing memory")}, evict, [this](bool) { sampleMemory(); });
}

void Hardware::sampleMemory() {
    // A device that cannot be measured has already failed a job that the user asked for.
    const auto ignore = [](const std::exception_ptr&) {};
    m_jobs->compute(
        {.terms = {Priority::View, "memory", true}, .onFailure = ignore},
        [](DeviceContext& context, const Task&) {
            return std::pair(context.budget().measure(), context.residency().evicted());
        },
        [this](const auto& sample) {
            std::tie(m_memory, m_evicted) = sample;
            m_history.push_back(usage().current);
            if (m_history.size() > historyLength) m_history.pop_front();
            Q_EMIT sampled();
        });
}

}  // namespace texelscope
