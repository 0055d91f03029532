#include "core/engine/Engine.h"

#include "core/base/Timeline.h"
#include <tbb/task_arena.h>

namespace texelscope {

Engine::Engine(const EngineOptions& options) : m_options(options) {
    if (options.runsOnCaller) return;
    m_worker = std::make_unique<Worker>([this] { m_context.reset(); });
    // A failure here comes again, and is reported, with the first real job.
    post({.priority = Priority::View}, [](DeviceContext&, const Task&) {}, [](const std::exception_ptr&) {});
}

Engine::~Engine() {
    if (m_worker) return;
    const ThreadAlias alias(this);
    m_context.reset();
}

void Engine::submit(JobTerms terms, Worker::Work work) {
    if (m_worker) {
        m_worker->post(std::move(terms), std::move(work));
        return;
    }
    const std::scoped_lock lock(m_turn);
    const ThreadAlias alias(this);
    // While the job waits for its own parallel loops, this thread must not take up another that calls the
    // engine.
    tbb::this_task_arena::isolate([&] { work(terms.task); });
}

DeviceContext& Engine::context() {
    if (!m_context) m_context = std::make_unique<DeviceContext>(m_options, m_ledger);
    return *m_context;
}

void Engine::post(JobTerms terms, Work work, Ending ended) {
    submit(std::move(terms), [this, work = std::move(work), ended = std::move(ended)](const Task& task) {
        ended(failureOf([&] {
            task.throwIfCancelled();
            const TimelineSubject none({});  // The job may run inside another job.
            context().budget().shrinkingFor(
                [&] { context().residency().withEviction([&] { work(context(), task); }); });
        }));
    });
}

void Engine::select(const BackendChoice& choice, Work work, Ending ended) {
    // The least urgent job never runs inside another, which might be using the old back end.
    submit({.priority = Priority::Background},
           [this, choice, work = std::move(work), ended = std::move(ended)](const Task& task) {
               ended(failureOf([&] {
                   context().select(choice);
                   work(context(), task);
               }));
           });
}

void Engine::wait(JobTerms terms, Work work) {
    const auto ending = std::make_shared<std::promise<std::exception_ptr>>();
    std::future<std::exception_ptr> ended = ending->get_future();
    post(std::move(terms), std::move(work),
         [ending](const std::exception_ptr& failure) { ending->set_value(failure); });
    if (const std::exception_ptr failure = ended.get()) std::rethrow_exception(failure);
}

}  // namespace texelscope
