#pragma once

#include "core/base/Errors.h"

#include <atomic>
#include <functional>
#include <memory>
#include <utility>

namespace texelscope {

/// Connects long work with whoever waits for it. Copies share their progress and cancellation.
class Task {
public:
    void cancel() const { m_state->cancelled = true; }
    bool cancelled() const { return m_state->cancelled; }
    double progress() const { return m_state->progress; }

    /// Safe to call from any thread.
    void throwIfCancelled() const {
        if (cancelled()) throw Cancelled();
    }

    /// Notes progress, and throws if cancelled. Safe to call from any thread.
    template <class Count>
    void report(Count done, Count total) const {
        if (m_reports) m_state->progress = static_cast<double>(done) / static_cast<double>(total);
        throwIfCancelled();
    }

    /// The same, from the task's own thread, at a point where more urgent work may also cut in.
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

    /// Runs `work` on each piece, with a checkpoint before it.
    template <class Pieces, class Work>
    void forEach(const Pieces& pieces, const Work& work) const {
        for (std::size_t index = 0; index < pieces.size(); ++index) {
            checkpoint(index, pieces.size());
            work(pieces[index]);
        }
    }

    /// The same task, running `interruption` at each checkpoint.
    Task interruptedBy(std::function<void()> interruption) const {
        Task task = *this;
        task.m_interruption = std::move(interruption);
        return task;
    }

    /// The same task for a part of the work, whose progress is not that of the whole.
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
