#include "core/base/Machine.h"
#include "core/base/Text.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <ctime>
#include <filesystem>
#include <fstream>
#include <memory>

namespace texelscope {
namespace {

/// The value on the first `key: value` line of a file under /proc.
std::string procValue(const char* path, std::string_view key) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);)
        if (line.starts_with(key))
            return std::string(trimmed(std::string_view(line).substr(line.find(':') + 1)));
    return {};
}

/// The memory limit of a container or a cluster's job, beyond which the kernel ends the process.
std::int64_t controlGroupLimit() {
    std::int64_t least = std::numeric_limits<std::int64_t>::max();
    const std::filesystem::path root = "/sys/fs/cgroup";
    std::filesystem::path group = trimmed(procValue("/proc/self/cgroup", "0::"), ":/");
    for (bool isRoot = false; !isRoot; group = group.parent_path()) {
        isRoot = group.empty();
        if (std::int64_t limit = 0; std::ifstream(root / group / "memory.max") >> limit)
            least = std::min(least, limit);
    }
    return least;
}

}  // namespace

MemoryAmounts hostMemory() {
    static const std::int64_t total =
        std::min<std::int64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), controlGroupLimit());
    const std::string available = procValue("/proc/meminfo", "MemAvailable");
    return {std::min(toNumber<std::int64_t>(trimmed(available, " kB")).value_or(0) * 1024, total), total};
}

std::string processorName() {
    static const std::string name = procValue("/proc/cpuinfo", "model name");
    return name.empty() ? "Processor" : name;
}

void* allocatePages(std::int64_t size) {
    void* const pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) return nullptr;
    madvise(pages, size, MADV_HUGEPAGE);  // Faulting in 4 KiB pages takes longer than filling them.
    return pages;
}

void yieldToOtherThreads() {
    setpriority(PRIO_PROCESS, gettid(), PRIO_MAX);
}

void populatePages(std::span<std::byte> memory) {
    void* first = memory.data();
    std::size_t size = memory.size();
    if (std::align(sysconf(_SC_PAGESIZE), 1, first, size) != nullptr)
        madvise(first, size, MADV_POPULATE_WRITE);
}

void freePages(void* pages, std::int64_t size) {
    munmap(pages, size);
}

}  // namespace texelscope
