#pragma once

#include "ui/document/Jobs.h"

#include <QTimer>

#include <deque>

namespace texelscope {

/// The devices, the one in use, and its memory over time.
class Hardware : public QObject {
    Q_OBJECT

public:
    struct State {
        BackendIdentity inUse;
        DeviceReport report;
        /// Why no GPU is in use, if one was wanted.
        std::string whyNotGpu;
    };

    static constexpr int sampleMilliseconds = 500;
    static constexpr int historyLength = 120;

    explicit Hardware(Jobs& jobs);

    /// The back end in use and the device report, or nothing until the worker has answered.
    const std::optional<State>& state() const { return m_state; }
    bool isOnGpu() const { return m_state && m_state->inUse.device; }

    /// Moves to a GPU, or without one to the CPU.
    void use(std::optional<int> device);

    /// The usage of the pool that the device in use computes in.
    PoolUsage usage() const;
    const MemoryAmounts& memory() const { return m_memory; }
    /// The bytes in use at each sample, oldest first.
    const std::deque<std::int64_t>& history() const { return m_history; }
    std::vector<Allocation> allocations() const;
    /// What has made room for other data, newest first.
    const std::vector<Allocation>& evicted() const { return m_evicted; }
    void setBudget(std::int64_t bytes);

    /// The views keep their pictures, and the next change loads what it needs.
    void freeMemory();
    void sampleMemory();

Q_SIGNALS:
    void described();
    /// Everything must be computed again.
    void switched();
    void sampled();

private:
    void take(State state);

    Jobs* m_jobs;
    std::optional<State> m_state;
    MemoryAmounts m_memory;
    std::vector<Allocation> m_evicted;
    std::deque<std::int64_t> m_history;
    QTimer m_sampler;
};

}  // namespace texelscope
