#include "core/engine/Worker.h"

#include <algorithm>

namespace texelscope {

Worker::Worker(std::function<void()> finish)
    : m_thread([this, finish = std::move(finish)] {
          runUntilStopped();
          finish();
      }) {}

Worker::~Worker() {
    {
        const std::scoped_lock lock(m_mutex);
        m_stopping = true;
        for (const Job& job : m_queue) job.terms.task.cancel();
        for (const JobTerms* terms : m_running) terms->task.cancel();
    }
    m_wake.notify_one();
    m_thread.join();
}

void Worker::post(JobTerms terms, Work work) {
    std::list<Job> replaced;  // Destroyed outside the lock, since a job may own anything.
    {
        const std::scoped_lock lock(m_mutex);
        if (!terms.key.empty()) {
            const auto queued =
                std::ranges::find(m_queue, terms.key, [](const Job& job) { return job.terms.key; });
            if (queued != m_queue.end()) {
                if (terms.due) terms.due = std::min(*terms.due, queued->terms.due.value_or(*terms.due));
                replaced.splice(replaced.end(), m_queue, queued);
            }
            for (const JobTerms* running : m_running)
                if (running->key == terms.key && !terms.letsRunningFinish) running->task.cancel();
        }
        m_queue.push_back({std::move(terms), std::move(work)});
    }
    m_wake.notify_one();
}

void Worker::runUntilStopped() {
    while (true) {
        std::unique_lock lock(m_mutex);
        m_wake.wait(lock, [this] { return m_stopping || !m_queue.empty(); });
        if (m_queue.empty()) return;
        lock.unlock();
        runNext(nullptr);
    }
}

bool Worker::runNext(const JobTerms* interrupted) {
    std::unique_lock lock(m_mutex);
    const auto now = std::chrono::steady_clock::now();
    const auto isDue = [&](const JobTerms& terms) { return terms.due && *terms.due <= now; };
    if (interrupted != nullptr && isDue(*interrupted)) return false;
    const auto mustWait = [&](const Job& job) {
        return interrupted != nullptr &&
               (job.terms.priority >= interrupted->priority || now < job.posted + job.terms.patience);
    };
    const auto next = std::ranges::min_element(m_queue, {}, [&](const Job& job) {
        return std::tuple(mustWait(job), !isDue(job.terms), job.terms.priority);
    });
    if (next == m_queue.end() || mustWait(*next)) return false;
    const Job job = std::move(*next);
    m_queue.erase(next);
    m_running.push_back(&job.terms);
    lock.unlock();

    job.work(job.terms.task.interruptedBy([this, &job] {
        while (runNext(&job.terms)) job.terms.task.throwIfCancelled();
    }));

    const std::scoped_lock relock(m_mutex);
    m_running.pop_back();
    return true;
}

}  // namespace texelscope
