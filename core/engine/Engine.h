#pragma once

#include "core/engine/DeviceContext.h"
#include "core/engine/Worker.h"

#include <future>

namespace texelscope {

/// The interface through which other threads give work to the worker thread. An engine starts opening the
/// device at once.
class Engine {
public:
    /// The work of a job. If it runs out of memory it is run again: first after evictions, and then with a
    /// smaller budget, so that it streams.
    using Work = std::function<void(DeviceContext&, const Task&)>;
    /// A callback that runs on the worker thread when the work ends, with its exception or null for success.
    using Ending = std::function<void(std::exception_ptr)>;

    explicit Engine(const EngineOptions& options = {});
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    ~Engine();

    const std::shared_ptr<Ledger>& ledger() const { return m_ledger; }

    void post(JobTerms terms, Work work, Ending ended);

    /// Runs work on the worker thread, waits for it, and rethrows its exception.
    void wait(JobTerms terms, Work work);

    /// Runs work on the worker thread, waits for it, and returns its result or rethrows its exception.
    template <class Call>
    auto call(const Call& work, const Task& task = {}, Priority priority = Priority::Background) {
        using Result = std::invoke_result_t<Call, DeviceContext&, const Task&>;
        if constexpr (std::is_void_v<Result>) {
            wait({.priority = priority, .task = task}, work);
        } else {
            std::optional<Result> result;
            wait({.priority = priority, .task = task}, [&](DeviceContext& context, const Task& running) {
                result.emplace(work(context, running));
            });
            return std::move(result).value();
        }
    }

    /// Moves to another back end once no other job is under way, and then runs `work`.
    void select(const BackendChoice& choice, Work work, Ending ended);

private:
    DeviceContext& context();
    void submit(JobTerms terms, Worker::Work work);

    EngineOptions m_options;
    std::shared_ptr<Ledger> m_ledger = std::make_shared<Ledger>();
    /// The device context, which only the worker thread touches.
    std::unique_ptr<DeviceContext> m_context;
    /// Without a worker, callers take turns under the lock.
    std::recursive_mutex m_turn;
    std::unique_ptr<Worker> m_worker;
};

}  // namespace texelscope
