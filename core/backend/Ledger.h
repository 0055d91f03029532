#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace texelscope {

enum class MemoryKind : std::uint8_t { Array, DeviceBuffer, GlTexture, Pinned, Host };
enum class MemoryPool : std::uint8_t { Device, Host };

std::string_view nameOf(MemoryKind kind);

constexpr MemoryPool poolOf(MemoryKind kind) {
    return kind == MemoryKind::Pinned || kind == MemoryKind::Host ? MemoryPool::Host : MemoryPool::Device;
}

struct Allocation {
    std::string owner;
    MemoryKind kind = MemoryKind::Host;
    std::int64_t bytes = 0;

    bool operator==(const Allocation&) const = default;
};

struct PoolUsage {
    static constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

    std::int64_t current = 0;
    std::int64_t peak = 0;
    std::int64_t budget = unlimited;
};

/// An entry in the ledger, which lasts as long as any copy of the booking.
using Booking = std::shared_ptr<void>;

/// Knows every allocation by its owner, and keeps them within budget. Safe to use from any thread.
class Ledger : public std::enable_shared_from_this<Ledger> {
public:
    /// Books an allocation, before it is made. Throws OutOfMemory if it would exceed the budget.
    [[nodiscard]] Booking book(Allocation allocation);

    /// Puts a booking under another name, for memory that has been handed on.
    void rename(const Booking& booking, const std::string& owner);

    void setBudget(MemoryPool pool, std::int64_t bytes);
    /// Has each allocation that `veto` picks fail as if the device had run out, which no budget can do for a
    /// single one.
    void setVeto(std::function<bool(const Allocation&)> veto);
    PoolUsage usage(MemoryPool pool) const;

    /// All the booked allocations, oldest first.
    std::vector<Allocation> allocations() const;

private:
    void release(std::uint64_t entry);

    mutable std::mutex m_mutex;
    std::array<PoolUsage, 2> m_pools;
    std::map<std::uint64_t, Allocation> m_entries;
    std::uint64_t m_nextEntry = 0;
    std::function<bool(const Allocation&)> m_veto;
};

}  // namespace texelscope
