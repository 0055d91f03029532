#pragma once

#include "core/engine/Engine.h"

#include <QElapsedTimer>
#include <QObject>
#include <QThreadPool>

#include "core/view/Wording.h"
#include <map>

namespace texelscope {

/// The time at which a job should be due, if the last one of its kind was quick enough to keep up with a
/// drag.
inline std::optional<std::chrono::steady_clock::time_point> dueInDrag(double lastMilliseconds) {
    constexpr double quickMilliseconds = 150;
    if (lastMilliseconds > quickMilliseconds) return std::nullopt;
    return std::chrono::steady_clock::now() + std::chrono::milliseconds(10);
}

/// Sends work off the GUI thread and brings its results back, dropping those that a newer job has made stale.
class Jobs : public QObject {
    Q_OBJECT

public:
    struct Order {
        /// Shown with the progress bar. Work without one is never shown.
        QString label;
        JobTerms terms;
        /// Told of a failure or a cancellation. Without it, failures go to the `failed` signal.
        std::function<void(const std::exception_ptr&)> onFailure;
        /// The time since the work began, if it began before this job.
        QElapsedTimer since;
        /// The user awaits a file from it, so quitting asks first.
        bool isExport = false;
    };

    struct Running {
        Order order;
        QElapsedTimer age;
    };

    explicit Jobs(Engine& engine) : m_engine(&engine) {}

    Engine& engine() const { return *m_engine; }

    /// Runs `work(context, task)` on the worker thread, and then `done(result)` on this one.
    template <class Work, class Done>
    void compute(Order order, Work work, Done done) {
        JobTerms terms = order.terms;
        auto [run, ended] =
            wrap<DeviceContext&, const Task&>(std::move(order), std::move(work), std::move(done));
        m_engine->post(std::move(terms), std::move(run), std::move(ended));
    }

    /// Computes again and again, for long work that alternates with other jobs and shows its results on the
    /// way. It goes on for as long as `take` returns true.
    template <class Work, class Take>
    void computeIncrementally(Order order, const Work& work, const Take& take) {
        if (!order.since.isValid()) order.since.start();
        compute(order, work, [=, this](const auto& result) {
            Order next = order;
            next.terms.letsRunningFinish = true;  // The last increment may still count as running.
            if (take(result)) computeIncrementally(next, work, take);
        });
    }

    /// Computes as `compute` does, after moving to another back end.
    template <class Work, class Done>
    void select(const BackendChoice& choice, Work work, Done done) {
        auto [run, ended] = wrap<DeviceContext&, const Task&>({.label = tr("Changing the device")},
                                                              std::move(work), std::move(done));
        m_engine->select(choice, std::move(run), std::move(ended));
    }

    /// Runs `work(task)` on a reader thread, and then `done(result)` on this one.
    template <class Work, class Done>
    void read(Order order, Work work, Done done) {
        const Task task = order.terms.task;
        auto [run, ended] = wrap<const Task&>(std::move(order), std::move(work), std::move(done));
        startReader(task, std::move(run), std::move(ended));
    }

    /// Oldest first.
    const std::map<std::uint64_t, Running>& running() const { return m_running; }
    bool isRunning(std::string_view key) const { return millisecondsOf(key).has_value(); }
    /// The age of the oldest job with this key.
    std::optional<std::int64_t> millisecondsOf(std::string_view key) const;

    /// Cancels the jobs with this key, and drops their results.
    void abandon(std::string_view key);

    /// Cancels everything and waits, so that no other thread refers to the window any more.
    void finish();

Q_SIGNALS:
    void failed(const std::exception_ptr& failure);

private:
    /// Lives as long as a job does, whether that runs or is replaced in the queue.
    using Ticket = std::shared_ptr<const std::uint64_t>;

    template <class... Context, class Work, class Done>
    auto wrap(Order order, Work work, Done done) {
        const auto result = std::make_shared<std::optional<std::invoke_result_t<Work, Context...>>>();
        const auto run = [result, work = std::move(work)](Context... context) {
            result->emplace(work(context...));
        };
        const auto hand = [result, done = std::move(done)] { done(std::move(*result).value()); };
        return std::pair(run, endingFor(enter(std::move(order)), hand));
    }

    Ticket enter(Order order);
    Engine::Ending endingFor(Ticket ticket, std::function<void()> hand);
    void deliver(std::uint64_t id, const std::exception_ptr& failure, const std::function<void()>& hand);
    void startReader(const Task& task, std::function<void(const Task&)> run, Engine::Ending ended);

    Engine* m_engine;
    QThreadPool m_readers;
    std::map<std::uint64_t, Running> m_running;
    std::uint64_t m_lastId = 0;
};

}  // namespace texelscope
