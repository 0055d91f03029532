#pragma once

#include "core/embed/Embedding.h"
#include "core/engine/Engine.h"

namespace texelscope::embed {

/// The sole use of an engine for one call. Idle engines are kept, with their scratch memory. On a GPU, the
/// call's work comes after what is queued in the caller's streams, and before what is queued there later.
class EngineLease {
public:
    EngineLease(std::optional<int> device, const Caller& caller, GpuMemory memory = GpuMemory::Linear);
    EngineLease(const EngineLease&) = delete;
    EngineLease& operator=(const EngineLease&) = delete;
    ~EngineLease();

    Engine& engine() const { return *m_engine; }

    template <class Work>
    auto call(const Work& work) const {
        return m_engine->call(work, m_caller->task);
    }

private:
    std::pair<std::optional<int>, GpuMemory> m_kind;
    const Caller* m_caller;
    std::unique_ptr<Engine> m_engine;
};

}  // namespace texelscope::embed
