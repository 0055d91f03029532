#include "core/backend/KernelWatch.h"

#include <fmt/format.h>

#include <thread>
#include <utility>

namespace texelscope {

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
    if (m_hasGivenUp) blame(path, "the kernel ran too long, and only a restart takes it off the GPU.");
    const std::scoped_lock lock(m_mutex);
    m_overdue.reset();
}

void KernelWatch::blame(const std::filesystem::path& path, std::string_view cause) {
    const std::scoped_lock lock(m_mutex);
    m_overdue.reset();
    m_fault = {path, fmt::format("{}: {}", path.filename().string(), cause)};
    throw DeviceLost(m_fault->message);
}

std::optional<KernelWatch::Fault> KernelWatch::takeFault() {
    const std::scoped_lock lock(m_mutex);
    return std::exchange(m_fault, std::nullopt);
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
