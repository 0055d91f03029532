#include "core/backend/KernelWatch.h"

#include <fmt/format.h>

#include <thread>

namespace texelscope {

KernelFault::KernelFault(std::filesystem::path file, std::string_view cause)
    : DeviceLost(fmt::format("{}: {}", file.filename().string(), cause)), path(std::move(file)) {}

KernelWatch& KernelWatch::instance() {
    static KernelWatch watch;
    return watch;
}

void KernelWatch::wait(const std::filesystem::path& path, const std::function<bool()>& isBusy) {
    constexpr std::chrono::milliseconds moment(5);
    const auto began = std::chrono::steady_clock::now();
    while (!m_hasGivenUp && isBusy()) {
        const auto waited = std::chrono::steady_clock::now() - began;
        if (waited > 4 * moment) std::this_thread::sleep_for(moment);
        const std::scoped_lock lock(m_mutex);
        if (waited > patience) m_overdue = path;
    }
    const std::scoped_lock lock(m_mutex);
    m_overdue.reset();
    if (m_hasGivenUp)
        throw KernelFault(path, "the kernel ran too long, and only a restart takes it off the GPU.");
}

std::optional<std::filesystem::path> KernelWatch::overdue() const {
    const std::scoped_lock lock(m_mutex);
    return m_overdue;
}

void KernelWatch::giveUp() {
    const std::scoped_lock lock(m_mutex);
    if (m_overdue) m_hasGivenUp = true;
}

}  // namespace texelscope
