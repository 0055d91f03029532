#pragma once

#include "core/cuda/memory/Buffer.h"
#include <list>

namespace texelscope::cuda {

/// Lends out linear memory, and keeps some of it between algorithms, since allocating takes longer than most
/// kernels. All borrowers must queue their work on the pool's stream.
class ScratchPool {
public:
    explicit ScratchPool(const Stream& stream) : m_stream(&stream) {}

    /// Memory that goes back to the pool with the last copy of the pointer, which the pool must outlive.
    std::shared_ptr<void> take(std::int64_t bytes);
    /// Frees the largest idle buffers, until at most so many bytes are left. Returns whether it has freed
    /// any.
    bool trim(std::int64_t bytes);

private:
    const Stream* m_stream;
    std::list<DeviceBuffer> m_idle;
};

}  // namespace texelscope::cuda
