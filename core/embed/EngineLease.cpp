#include "core/embed/EngineLease.h"

#include "core/base/Timeline.h"

#include <pthread.h>
#include <tbb/global_control.h>

namespace texelscope::embed {
namespace {

struct IdleEngines {
    std::mutex mutex;
    std::multimap<std::pair<std::optional<int>, GpuMemory>, std::unique_ptr<Engine>> engines;
};

/// The idle engines are never destroyed: neither at exit, when CUDA may be gone, nor in a forked child, which
/// cannot use its parent's GPU.
IdleEngines*& idleEngines() {
    static IdleEngines* idle = [] {
        Timeline::instance().stopRecording();
        // A child gets threads of its own only if the parent's have ended before the fork.
        const auto endThreads = [] {
            tbb::task_scheduler_handle scheduler{tbb::attach()};
            tbb::finalize(scheduler, std::nothrow);
        };
        pthread_atfork(endThreads, nullptr,
                       [] { idleEngines() = std::make_unique<IdleEngines>().release(); });
        return std::make_unique<IdleEngines>().release();
    }();
    return idle;
}

std::unique_ptr<Engine> newEngine(std::optional<int> device, GpuMemory memory) {
    auto engine = std::make_unique<Engine>(
        EngineOptions{.backend = {device ? BackendKind::Cuda : BackendKind::Cpu, device},
                      .runsOnCaller = true,
                      .gpuMemory = memory});
    // The caller's own arrays count against the budget, and what is free changes with its every allocation.
    if (device)
        engine->call([](DeviceContext& context, const Task&) {
            context.setBudget(context.backend().memory().amounts().total);
        });
    return engine;
}

}  // namespace

EngineLease::EngineLease(std::optional<int> device, const Caller& caller, GpuMemory memory)
    : m_kind(device, device ? memory : GpuMemory::Linear), m_caller(&caller) {
    IdleEngines& idle = *idleEngines();
    if (const std::scoped_lock lock(idle.mutex); auto found = idle.engines.extract(m_kind))
        m_engine = std::move(found.mapped());
    if (!m_engine) m_engine = newEngine(device, memory);
    if (device)
        m_engine->call([&](DeviceContext& context, const Task&) {
            for (const std::uintptr_t stream : caller.streams) context.backend().orderAfter(stream);
        });
}

EngineLease::~EngineLease() {
    // An engine that fails here has lost its GPU, and is not kept.
    failureOf([this] {
        m_engine->call([this](DeviceContext& context, const Task&) {
            context.forget([](const ImageRequest&) { return true; });
            context.residency().forgetTimes();
            context.budget().relax();
            for (const std::uintptr_t stream : m_caller->streams) context.backend().orderBefore(stream);
        });
        IdleEngines& idle = *idleEngines();
        const std::scoped_lock lock(idle.mutex);
        idle.engines.emplace(m_kind, std::move(m_engine));
    });
}

void freeMemory() {
    IdleEngines& idle = *idleEngines();
    const std::scoped_lock lock(idle.mutex);
    idle.engines.clear();
}

}  // namespace texelscope::embed
