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

    /// A record of the kernel file that caused the GPU to be lost.
    struct Fault {
        std::filesystem::path path;
        std::string message;
    };

    static KernelWatch& instance();

    /// Waits until the kernel from `path` is no longer busy. Calls `blame` if the kernel is given up.
    void wait(const std::filesystem::path& path, const std::function<bool()>& isBusy);

    /// Records the fault, and throws DeviceLost. The record is needed because nobody may be waiting for the
    /// job that meets the fault, and later jobs cannot tell why they fail.
    [[noreturn]] void blame(const std::filesystem::path& path, std::string_view cause);
    std::optional<Fault> takeFault();

    /// The file of a kernel that has run for longer than the time limit, if any.
    std::optional<std::filesystem::path> overdue() const;
    /// Abandons an overdue kernel. Does nothing if no kernel is overdue.
    void giveUp();
    bool hasGivenUp() const { return m_hasGivenUp; }

private:
    mutable std::mutex m_mutex;
    std::optional<std::filesystem::path> m_overdue;
    std::optional<Fault> m_fault;
    std::atomic<bool> m_hasGivenUp = false;
};

}  // namespace texelscope
