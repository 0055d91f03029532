#pragma once

#include "tests/support/Fixtures.h"

namespace texelscope::test {

/// Sets a small budget for the pool that the back end under test computes in, for the lifetime of this
/// object.
struct TightBudget {
    explicit TightBudget(std::int64_t bytes) : host(onGpu() ? hostBudget() : bytes) {
        options.gpuBudget = bytes;
    }

    ScopedHostBudget host;
    EngineOptions options = engineOptions();
};

inline MemoryPool poolUnderTest() {
    return onGpu() ? MemoryPool::Device : MemoryPool::Host;
}

}  // namespace texelscope::test
