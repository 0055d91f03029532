#pragma once

#include <cstdint>
#include <span>
#include <string>

// What the operating system knows about this machine and process. The implementation is Linux's.

namespace texelscope {

struct MemoryAmounts {
    std::int64_t free = 0;
    std::int64_t total = 0;
};

MemoryAmounts hostMemory();
std::string processorName();

/// Gives the calling thread the lowest priority.
void yieldToOtherThreads();

/// Has the system back some memory with pages now, rather than at its first use. The contents stay as they
/// are.
void populatePages(std::span<std::byte> memory);

/// Allocates pages of memory. Returns null if there is not enough.
void* allocatePages(std::int64_t size);
void freePages(void* pages, std::int64_t size);

}  // namespace texelscope
