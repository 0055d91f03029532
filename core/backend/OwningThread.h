#pragma once

#include "core/base/Errors.h"

#include <thread>

namespace texelscope {

class WrongThread : public Error {
public:
    WrongThread()
        : Error("the device was used from a thread that does not own it. This is a fault in Texelscope.") {}
};

/// Remembers the thread that made it.
class OwningThread {
public:
    void require() const {
        if (std::this_thread::get_id() != m_owner) throw WrongThread();
    }

private:
    std::thread::id m_owner = std::this_thread::get_id();
};

}  // namespace texelscope
