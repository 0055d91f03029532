#include "core/base/HostBuffer.h"

#include "core/base/Errors.h"
#include "core/base/Machine.h"
#include "core/base/Text.h"

#include <fmt/core.h>

namespace texelscope {

HostBuffer::HostBuffer(std::int64_t size, std::shared_ptr<void> companion) {
    static const std::int64_t installed = hostMemory().total;
    void* const memory = size <= installed ? allocatePages(size) : nullptr;
    if (memory == nullptr)
        throw OutOfMemory(fmt::format("{} of memory is needed, which this machine ({}) cannot give.",
                                      formatBytes(size), formatBytes(installed)));
    m_owner = {memory, [size, companion = std::move(companion)](void* pages) { freePages(pages, size); }};
    m_bytes = {static_cast<std::byte*>(memory), static_cast<std::size_t>(size)};
}

HostBuffer HostBuffer::borrowed(WritableBytes bytes) {
    HostBuffer buffer;
    buffer.m_owner = {std::shared_ptr<void>(), bytes.data()};
    buffer.m_bytes = bytes;
    return buffer;
}

HostBuffer HostBuffer::part(std::int64_t offset, std::int64_t size) const {
    HostBuffer part = *this;
    part.m_bytes = m_bytes.subspan(offset, size);
    return part;
}

}  // namespace texelscope
