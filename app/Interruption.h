#pragma once

#include "core/base/Task.h"

#include <array>
#include <csignal>

namespace texelscope {

/// Makes Ctrl+C, SIGTERM and SIGHUP cancel a task for the lifetime of this object, so that the task can
/// delete its half-written files. A second signal ends the process at once.
class CancelOnSignal {
public:
    explicit CancelOnSignal(const Task& task);
    CancelOnSignal(const CancelOnSignal&) = delete;
    CancelOnSignal& operator=(const CancelOnSignal&) = delete;
    ~CancelOnSignal();

private:
    static constexpr std::array signals{SIGINT, SIGTERM, SIGHUP};

    std::array<struct sigaction, signals.size()> m_before{};
};

/// Ends the process with the signal that has cancelled a task, if one has.
void endIfInterrupted();

}  // namespace texelscope
