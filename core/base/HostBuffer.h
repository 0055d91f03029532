#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace texelscope {

using Bytes = std::span<const std::byte>;
using WritableBytes = std::span<std::byte>;

/// Shared, uninitialised host memory. Its pages cost nothing until they are written.
class HostBuffer {
public:
    HostBuffer() = default;

    /// Allocates `size` bytes, or throws OutOfMemory if the machine has fewer. `companion` lives as long as
    /// the memory.
    explicit HostBuffer(std::int64_t size, std::shared_ptr<void> companion = {});

    /// Memory that belongs to someone else, who keeps it for as long as the buffer is used.
    static HostBuffer borrowed(WritableBytes bytes);

    explicit operator bool() const { return m_owner != nullptr; }
    std::byte* data() const { return m_bytes.data(); }
    WritableBytes bytes() const { return m_bytes; }

    /// A range of this buffer, which keeps the whole allocation alive.
    HostBuffer part(std::int64_t offset, std::int64_t size) const;

private:
    std::shared_ptr<void> m_owner;
    WritableBytes m_bytes;
};

}  // namespace texelscope
