#pragma once

#include "core/base/Errors.h"

#include <thread>
#include <utility>

namespace texelscope {

class WrongThread : public Error {
public:
    WrongThread()
        : Error("the device was used from a thread that does not own it. This is a fault in Texelscope.") {}
};

/// While this lives, its thread counts as another one. Threads that take turns under a lock can thus share a
/// device.
class ThreadAlias {
public:
    explicit ThreadAlias(const void* identity) : m_outer(std::exchange(current(), identity)) {}
    ThreadAlias(const ThreadAlias&) = delete;
    ThreadAlias& operator=(const ThreadAlias&) = delete;
    ~ThreadAlias() { current() = m_outer; }

    /// The identity by which the calling thread is compared with an owner.
    static const void*& current() {
        thread_local const void* identity = static_cast<const void*>(&identity);
        return identity;
    }

private:
    const void* m_outer;
};

/// Remembers the thread that made it.
class OwningThread {
public:
    void require() const {
        if (ThreadAlias::current() != m_owner) throw WrongThread();
    }

private:
    const void* m_owner = ThreadAlias::current();
};

}  // namespace texelscope
