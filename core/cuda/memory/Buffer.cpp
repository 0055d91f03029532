#include "core/cuda/memory/Buffer.h"

#include <fmt/core.h>

namespace texelscope::cuda {

BufferView BufferView::part(std::int64_t offset, std::int64_t size) const {
    if (offset < 0 || size < 0 || size > m_size - offset)
        throw DeviceError(
            fmt::format("{} bytes at {} do not lie inside a buffer of {}.", size, offset, m_size));
    return {m_data + offset, size};
}

void copyAsync(const BufferView& from, const BufferView& to, const Stream& stream) {
    if (from.size() != to.size())
        throw DeviceError(
            fmt::format("{} bytes cannot be copied into a buffer of {}.", from.size(), to.size()));
    check(cudaMemcpyAsync(to.as().data(), from.as().data(), from.size(), cudaMemcpyDefault, stream.get()),
          "copying a buffer");
}

template <MemoryKind Kind>
BufferView Buffer<Kind>::resize(std::int64_t size) {
    if (size > m_block.capacity) {
        Block larger{.booking = m_stream->device().book({m_owner, Kind, size}), .capacity = size};
        void** const memory = larger.memory.receiver();
        check(Kind == MemoryKind::Pinned ? cudaMallocHost(memory, size) : cudaMalloc(memory, size),
              "allocating a buffer");
        if (m_size > 0) copyAsync(view(), {*memory, m_size}, *m_stream);
        m_stream->synchronise();
        std::swap(m_block, larger);
    }
    m_size = size;
    return view();
}

template class Buffer<MemoryKind::DeviceBuffer>;
template class Buffer<MemoryKind::Pinned>;

}  // namespace texelscope::cuda
