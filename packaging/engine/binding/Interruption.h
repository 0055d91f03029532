#pragma once

#include "core/embed/Embedding.h"

#include <csignal>
#include <unistd.h>

namespace texelscope::binding {

/// While this lives on the main thread, Ctrl+C cancels a task, and then goes on to Python's own handler.
class CancelOnInterrupt {
public:
    explicit CancelOnInterrupt(const Task& task) {
        if (gettid() != getpid() || sigaction(SIGINT, nullptr, &s_outer) != 0 ||
            (s_outer.sa_flags & SA_SIGINFO) != 0 || s_outer.sa_handler == SIG_DFL ||
            s_outer.sa_handler == SIG_IGN)
            return;
        s_task = task;
        struct sigaction own = s_outer;
        own.sa_handler = [](int signal) {
            embed::interrupt(s_task);
            s_outer.sa_handler(signal);
        };
        m_isInstalled = sigaction(SIGINT, &own, nullptr) == 0;
    }
    CancelOnInterrupt(const CancelOnInterrupt&) = delete;
    CancelOnInterrupt& operator=(const CancelOnInterrupt&) = delete;
    ~CancelOnInterrupt() {
        if (m_isInstalled) sigaction(SIGINT, &s_outer, nullptr);
    }

private:
    static inline Task s_task;  // NOLINT(cert-err58-cpp): a handler on another thread may outlast the call.
    static inline struct sigaction s_outer{};
    bool m_isInstalled = false;
};

}  // namespace texelscope::binding
