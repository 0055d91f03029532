#include "ui/Termination.h"

#include <QSocketNotifier>

#include <array>
#include <atomic>
#include <csignal>
#include <sys/eventfd.h>
#include <unistd.h>

namespace texelscope {
namespace {

constexpr std::array endingSignals{SIGTERM, SIGINT, SIGHUP};
constexpr unsigned secondsToEnd = 3;

struct SignalState {
    std::atomic<int> received = 0;
    std::atomic<int> event = -1;
    std::array<struct sigaction, endingSignals.size()> earlier{};
};

SignalState& signalState() {
    static SignalState state;
    return state;
}

void noteSignal(int number) {
    if (signalState().received.exchange(number) == 0) alarm(secondsToEnd);
    eventfd_write(signalState().event, 1);
}

}  // namespace

Termination::Termination() {
    SignalState& state = signalState();
    state.event = eventfd(0, EFD_CLOEXEC);
    auto* const notifier = new QSocketNotifier(state.event, QSocketNotifier::Read, this);
    connect(notifier, &QSocketNotifier::activated, this, [this, notifier] {
        notifier->setEnabled(false);
        Q_EMIT requested();
    });
    struct sigaction action{};
    action.sa_handler = noteSignal;
    action.sa_flags = SA_RESTART;
    for (std::size_t index = 0; index < endingSignals.size(); ++index) {
        struct sigaction& earlier = state.earlier.at(index);
        sigaction(endingSignals.at(index), nullptr, &earlier);
        // Under nohup, or in the background of a script, a signal stays ignored.
        if (earlier.sa_handler != SIG_IGN) sigaction(endingSignals.at(index), &action, nullptr);
    }
}

Termination::~Termination() {
    const SignalState& state = signalState();
    for (std::size_t index = 0; index < endingSignals.size(); ++index)
        sigaction(endingSignals.at(index), &state.earlier.at(index), nullptr);
    delete findChild<QSocketNotifier*>();
    close(state.event);
    if (state.received == 0) return;
    std::signal(state.received, SIG_DFL);
    std::raise(state.received);
}

}  // namespace texelscope
