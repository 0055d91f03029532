#pragma once

#include "core/base/Errors.h"

#include <atomic>
#include <chrono>
#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>

namespace texelscope {

/// Lets other threads see that a user's kernel does not end, and free the worker from it. Nothing can stop a
/// kernel, and most of CUDA's calls wait for it, so the whole process must then leave CUDA alone. Safe to use
/// from any thread.
class KernelWatch {
public:
    static constexpr std::chrono::seconds patience{2};

    /// The GPU was lost to the kernel from this file.
    struct Fault {
        std::filesystem::path path;
        std::string message;
    };

    static KernelWatch& instance();

    /// Returns once the kernel from that file is no longer busy, or blames it once it is given up.
    void wait(const std::filesystem::path& path, const std::function<bool()>& isBusy);

    /// Throws DeviceLost, and keeps the fault. The job that meets it may be one whose end nobody waits for,
    /// and those after it cannot tell why they fail.
    [[noreturn]] void blame(const std::filesystem::path& path, std::string_view cause);
    std::optional<Fault> takeFault();

    /// The file of a kernel that has been waited for beyond the patience.
    std::optional<std::filesystem::path> overdue() const;
    /// Does nothing unless a kernel is overdue.
    void giveUp();
    bool hasGivenUp() const { return m_hasGivenUp; }

private:
    mutable std::mutex m_mutex;
    std::optional<std::filesystem::path> m_overdue;
    std::optional<Fault> m_fault;
    std::atomic<bool> m_hasGivenUp = false;
};

}  // namespace texelscope
