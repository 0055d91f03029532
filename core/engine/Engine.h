#pragma once

#include "core/engine/DeviceContext.h"
#include "core/engine/Worker.h"

#include <future>

namespace texelscope {

/// The way in to the worker thread, from any other. It starts opening the device at once.
class Engine {
public:
    /// If it runs out of memory it is run again: after evictions, and then with less room, so that it
    /// streams.
    using Work = std::function<void(DeviceContext&, const Task&)>;
    /// Told on the worker thread how the work ended: null for success.
    using Ending = std::function<void(std::exception_ptr)>;

    explicit Engine(const EngineOptions& options = {});

    const std::shared_ptr<Ledger>& ledger() const { return m_ledger; }

    void post(JobTerms terms, Work work, Ending ended);

    /// Waits for the work, and throws what it does.
    void wait(JobTerms terms, Work work);

    /// The same for work with a result.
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

    EngineOptions m_options;
    std::shared_ptr<Ledger> m_ledger = std::make_shared<Ledger>();
    /// Touched only on the worker thread.
    std::unique_ptr<DeviceContext> m_context;
    Worker m_worker{[this] { m_context.reset(); }};
};

}  // namespace texelscope
