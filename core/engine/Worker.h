#pragma once

#include "core/base/Task.h"

#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

namespace texelscope {

/// The urgency of a job, most urgent first.
enum class Priority : std::uint8_t { View, Loading, Statistics, Prefetch, Background };

struct JobTerms {
    Priority priority = Priority::Background;
    /// A job replaces a queued one with the same key, and cancels a running one. Empty for neither.
    std::string key;
    /// Whether a running job with the same key is left to finish, so that results keep coming while requests
    /// do.
    bool letsRunningFinish = false;
    Task task;
    /// How long the job waits for a running job to end before it interrupts that job.
    std::chrono::milliseconds patience{0};
    /// When a quick job becomes as urgent as any, so that it keeps up with a drag that would otherwise always
    /// come first. A job that replaces another takes over its earlier time.
    std::optional<std::chrono::steady_clock::time_point> due;
};

/// One thread and its queue. A job's checkpoints run any more urgent jobs, on the same stack.
class Worker {
public:
    /// The work of a job, which must not throw. A replaced job is destroyed without running; a cancelled one
    /// still runs, to find that out.
    using Work = std::function<void(const Task&)>;

    /// `finish` is the last thing to run on the thread.
    explicit Worker(std::function<void()> finish = doNothing);
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    /// Cancels every job, and waits.
    ~Worker();

    void post(JobTerms terms, Work work);

private:
    struct Job {
        JobTerms terms;
        Work work;
        std::chrono::steady_clock::time_point posted = std::chrono::steady_clock::now();
    };

    void runUntilStopped();

    /// Runs the most urgent job, unless `interrupted` is as urgent. Returns whether it ran one.
    bool runNext(const JobTerms* interrupted);

    std::mutex m_mutex;
    std::condition_variable m_wake;
    std::list<Job> m_queue;
    std::vector<const JobTerms*> m_running;
    bool m_stopping = false;
    std::thread m_thread;
};

}  // namespace texelscope
