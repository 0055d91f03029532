#pragma once

#include "core/cuda/Device.h"

#include <span>

namespace texelscope::cuda {

/// Linear memory that something else owns, on the device or the host.
class BufferView {
public:
    BufferView(void* data, std::int64_t size) : m_data(static_cast<std::byte*>(data)), m_size(size) {}

    std::int64_t size() const { return m_size; }

    /// A view of a range of the bytes. Throws unless the range lies inside this view.
    BufferView part(std::int64_t offset, std::int64_t size) const;

    /// The memory as elements of T. Only pinned memory may be touched by the host.
    template <class T = std::byte>
    std::span<T> as() const {
        return {reinterpret_cast<T*>(m_data), m_size / sizeof(T)};
    }

private:
    std::byte* m_data;
    std::int64_t m_size;
};

/// Queues a copy between views of one size, wherever each of them is.
void copyAsync(const BufferView& from, const BufferView& to, const Stream& stream);

/// Linear memory of either kind. It starts empty, and allocates nothing until it is resized.
template <MemoryKind Kind>
class Buffer {
public:
    Buffer(const Stream& stream, std::string owner) : m_stream(&stream), m_owner(std::move(owner)) {}

    /// Resizes the buffer, and keeps the contents that fit. Only growing past the largest size so far
    /// allocates, and that waits for the stream and invalidates earlier views. If it fails, nothing has
    /// changed.
    BufferView resize(std::int64_t size);

    BufferView view() const { return {m_block.memory.get(), m_size}; }

private:
    struct Block {
        Booking booking;  // Released last, so the ledger never under-reports.
        std::conditional_t<Kind == MemoryKind::Pinned, Handle<void*, cudaFreeHost>, Handle<void*, cudaFree>>
            memory;
        std::int64_t capacity = 0;
    };

    const Stream* m_stream;
    std::string m_owner;
    Block m_block;
    std::int64_t m_size = 0;
};

using DeviceBuffer = Buffer<MemoryKind::DeviceBuffer>;
using PinnedBuffer = Buffer<MemoryKind::Pinned>;

}  // namespace texelscope::cuda
