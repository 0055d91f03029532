#include "app/Interruption.h"
#include "core/base/Waiting.h"

namespace texelscope {
namespace {

std::atomic<const Task*> interruptibleTask = nullptr;
std::atomic<int> caughtSignal = 0;

void cancelInterruptibleTask(int number) {
    caughtSignal = number;
    if (const Task* const task = interruptibleTask) task->cancel();
    abandonRequests();
}

}  // namespace

CancelOnSignal::CancelOnSignal(const Task& task) {
    interruptibleTask = &task;
    struct sigaction action{};
    action.sa_handler = cancelInterruptibleTask;
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    for (std::size_t index = 0; index < signals.size(); ++index) {
        sigaction(signals.at(index), nullptr, &m_before.at(index));
        // A signal that nohup or a shell has turned off stays off.
        if (m_before.at(index).sa_handler != SIG_IGN) sigaction(signals.at(index), &action, nullptr);
    }
}

CancelOnSignal::~CancelOnSignal() {
    for (std::size_t index = 0; index < signals.size(); ++index)
        sigaction(signals.at(index), &m_before.at(index), nullptr);
    interruptibleTask = nullptr;
}

void endIfInterrupted() {
    if (caughtSignal != 0) std::raise(caughtSignal);
}

}  // namespace texelscope
