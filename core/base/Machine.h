#pragma once

#include <cstdint>
#include <string>

// What the operating system knows about this machine and process. The implementation is Linux's.

namespace texelscope {

struct MemoryAmounts {
    std::int64_t free = 0;
    std::int64_t total = 0;
};

MemoryAmounts hostMemory();
std::string processorName();

/// Allocates pages of memory. Returns null if there is not enough.
void* allocatePages(std::int64_t size);
void freePages(void* pages, std::int64_t size);

}  // namespace texelscope
