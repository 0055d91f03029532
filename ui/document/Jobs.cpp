#include "ui/document/Jobs.h"

#include "core/backend/KernelWatch.h"

namespace texelscope {

std::optional<std::int64_t> Jobs::millisecondsOf(std::string_view key) const {
    for (const auto& [id, running] : m_running)
        if (running.order.terms.key == key) return running.age.elapsed();
    return std::nullopt;
}

void Jobs::abandon(std::string_view key) {
    std::erase_if(m_running, [&](const auto& entry) {
        const JobTerms& terms = entry.second.order.terms;
        if (terms.key == key) terms.task.cancel();
        return terms.key == key;
    });
}

void Jobs::finish() {
    for (const auto& entry : std::exchange(m_running, {})) entry.second.order.terms.task.cancel();
    constexpr std::chrono::milliseconds moment(50);
    while (!m_readers.waitForDone(moment.count())) KernelWatch::instance().giveUp();
    std::promise<void> drained;
    m_engine->post(
        {}, [](DeviceContext& context, const Task&) { context.display().reset(); },
        [&](const std::exception_ptr&) { drained.set_value(); });
    for (const std::future<void> done = drained.get_future();
         done.wait_for(moment) == std::future_status::timeout;)
        KernelWatch::instance().giveUp();
}

Jobs::Ticket Jobs::enter(Order order) {
    if (!order.terms.key.empty() && !order.terms.letsRunningFinish) abandon(order.terms.key);
    Running& running = m_running[++m_lastId] = {std::move(order)};
    running.age = running.order.since;
    if (!running.age.isValid()) running.age.start();
    return {new std::uint64_t(m_lastId), [this](const std::uint64_t* id) {
                QMetaObject::invokeMethod(
                    this, [this, id = *id] { m_running.erase(id); }, Qt::QueuedConnection);
                delete id;
            }};
}

Engine::Ending Jobs::endingFor(Ticket ticket, std::function<void()> hand) {
    return [this, ticket = std::move(ticket), hand = std::move(hand)](const std::exception_ptr& failure) {
        QMetaObject::invokeMethod(
            this, [this, id = *ticket, failure, hand] { deliver(id, failure, hand); }, Qt::QueuedConnection);
    };
}

void Jobs::deliver(std::uint64_t id, const std::exception_ptr& failure, const std::function<void()>& hand) {
    const auto entry = m_running.extract(id);
    if (entry.empty()) return;
    const Order& order = entry.mapped().order;
    if (!failure)
        hand();
    else if (order.onFailure)
        order.onFailure(failure);
    else
        Q_EMIT failed(failure);
}

void Jobs::startReader(const Task& task, std::function<void(const Task&)> run, Engine::Ending ended) {
    m_readers.start([task, run = std::move(run), ended = std::move(ended)] {
        ended(failureOf([&] {
            task.throwIfCancelled();
            run(task);
        }));
    });
}

}  // namespace texelscope
