#pragma once

#include "core/cuda/memory/DeviceStorage.h"

namespace texelscope::cuda {

/// Allocates images in linear memory, in the order of a stream. Freed memory stays in the pool until that is
/// destroyed.
class LinearPool {
public:
    explicit LinearPool(const Stream& stream);

    std::unique_ptr<DeviceStorage> allocate(const ImageShape& shape, const std::string& owner);

private:
    const Stream* m_stream;
    Handle<cudaMemPool_t, cudaMemPoolDestroy> m_pool;
};

}  // namespace texelscope::cuda
