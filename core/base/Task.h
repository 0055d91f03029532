#pragma once

#include "core/base/Errors.h"

#include <atomic>
#include <functional>
#include <memory>
#include <utility>

namespace texelscope {

/// The default for a callback. A lambda as a default argument would confuse clang-tidy 19 about its callers.
inline void doNothing() {}

/// Connects long work with whoever waits for it. Copies share their progress and cancellation.
class Task {
public:
    void cancel() const { m_state->cancelled = true; }
    bool cancelled() const { return m_state->cancelled; }
    double progress() const { return m_state->progress; }

    /// Throws if the task has been cancelled. Safe to call from any thread.
    void throwIfCancelled() const {
        if (cancelled()) throw Cancelled();
    }

    /// Notes progress, and throws if cancelled. Safe to call from any thread.
    template <class Count>
    void report(Count done, Count total) const {
        if (m_reports) m_state->progress = static_cast<double>(done) / static_cast<double>(total);
        throwIfCancelled();
    }

    /// Reports progress, throws if cancelled, and lets more urgent work run. Call only from the task's own
    /// thread.
    template <class Count>
    void checkpoint(Count done, Count total) const {
        report(done, total);
        yield();
    }

    /// A checkpoint that leaves the progress as it is.
    void yield() const {
        throwIfCancelled();
        if (m_interruption) m_interruption();
    }

    /// Runs `work` on each element of `pieces`, with a checkpoint before each.
    template <class Pieces, class Work>
    void forEach(const Pieces& pieces, const Work& work) const {
        for (std::size_t index = 0; index < pieces.size(); ++index) {
            checkpoint(index, pieces.size());
            work(pieces[index]);
        }
    }

    /// A copy of this task that runs `interruption` at each checkpoint.
    Task interruptedBy(std::function<void()> interruption) const {
        Task task = *this;
        task.m_interruption = std::move(interruption);
        return task;
    }

    /// A copy of this task that reports no progress, for a step whose progress is not that of the whole work.
    Task quietly() const {
        Task task = *this;
        task.m_reports = false;
        return task;
    }

private:
    struct State {
        std::atomic<bool> cancelled = false;
        std::atomic<double> progress = 0;
    };

    std::shared_ptr<State> m_state = std::make_shared<State>();
    std::function<void()> m_interruption;
    bool m_reports = true;
};

}  // namespace texelscope
