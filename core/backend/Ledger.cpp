#include "core/backend/Ledger.h"

#include "core/base/Errors.h"
#include "core/base/Text.h"

#include <fmt/core.h>

#include <algorithm>

namespace texelscope {

std::string_view nameOf(MemoryKind kind) {
    constexpr std::array names{"Array", "Buffer", "OpenGL", "Pinned", "Host"};
    return names.at(static_cast<std::size_t>(kind));
}

Booking Ledger::book(Allocation allocation) {
    std::unique_lock lock(m_mutex);
    const MemoryPool pool = poolOf(allocation.kind);
    PoolUsage& usage = m_pools.at(static_cast<std::size_t>(pool));
    if (allocation.bytes > usage.budget - usage.current || (m_veto && m_veto(allocation))) {
        const bool onDevice = pool == MemoryPool::Device;
        throw OutOfMemory(fmt::format("{} needs {} of {} memory, but {} of the budget of {} is in use. Close "
                                      "other data, or raise the budget with {}.",
                                      allocation.owner, formatBytes(allocation.bytes),
                                      onDevice ? "GPU" : "host", formatBytes(usage.current),
                                      formatBytes(usage.budget),
                                      onDevice ? "--gpu-memory" : "--host-memory"));
    }
    usage.current += allocation.bytes;
    usage.peak = std::max(usage.peak, usage.current);
    const std::uint64_t entry = m_nextEntry++;
    Allocation* const kept = &m_entries.emplace(entry, std::move(allocation)).first->second;
    lock.unlock();
    return {kept, [ledger = shared_from_this(), entry](void*) { ledger->release(entry); }};
}

void Ledger::rename(const Booking& booking, const std::string& owner) {
    const std::scoped_lock lock(m_mutex);
    static_cast<Allocation*>(booking.get())->owner = owner;
}

void Ledger::release(std::uint64_t entry) {
    const std::scoped_lock lock(m_mutex);
    const Allocation allocation = m_entries.extract(entry).mapped();
    m_pools.at(static_cast<std::size_t>(poolOf(allocation.kind))).current -= allocation.bytes;
}

void Ledger::setBudget(MemoryPool pool, std::int64_t bytes) {
    const std::scoped_lock lock(m_mutex);
    m_pools.at(static_cast<std::size_t>(pool)).budget = bytes;
}

void Ledger::setVeto(std::function<bool(const Allocation&)> veto) {
    const std::scoped_lock lock(m_mutex);
    m_veto = std::move(veto);
}

PoolUsage Ledger::usage(MemoryPool pool) const {
    const std::scoped_lock lock(m_mutex);
    return m_pools.at(static_cast<std::size_t>(pool));
}

std::vector<Allocation> Ledger::allocations() const {
    const std::scoped_lock lock(m_mutex);
    std::vector<Allocation> all;
    all.reserve(m_entries.size());
    for (const auto& entry : m_entries) all.push_back(entry.second);
    return all;
}

}  // namespace texelscope
