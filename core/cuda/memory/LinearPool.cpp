#include "core/cuda/memory/LinearPool.h"

namespace texelscope::cuda {

LinearPool::LinearPool(const Stream& stream) : m_stream(&stream) {
    const cudaMemPoolProps properties{.allocType = cudaMemAllocationTypePinned,
                                      .location = {cudaMemLocationTypeDevice, stream.device().index()}};
    check(cudaMemPoolCreate(m_pool.receiver(), &properties), "creating a memory pool");
    std::uint64_t keptBytes = std::numeric_limits<std::uint64_t>::max();
    check(cudaMemPoolSetAttribute(m_pool.get(), cudaMemPoolAttrReleaseThreshold, &keptBytes),
          "creating a memory pool");
}

std::unique_ptr<DeviceStorage> LinearPool::allocate(const ImageShape& shape, const std::string& owner) {
    // Each part has the lanes of an array, and rows on which four scalars are aligned.
    std::vector<LentTexels> places;
    std::vector<std::int64_t> offsets{0};
    for (const ImageShape& part : arrayShapesOf(shape)) {
        const std::int64_t row = divideRoundingUp<std::int64_t>(part.size.x * part.texelBytes(), 32) * 32;
        places.push_back({nullptr, {part.texelBytes(), row, row * part.size.y}, bytesOf(shape.type)});
        offsets.push_back(offsets.back() + (places.back().strides.z * part.size.z));
    }
    const Booking booking = m_stream->device().book({owner, MemoryKind::DeviceBuffer, offsets.back()});
    void* first = nullptr;
    check(cudaMallocFromPoolAsync(&first, offsets.back(), m_pool.get(), m_stream->get()),
          "allocating an image");
    const Booking memory(booking.get(), [booking, first, stream = m_stream->get()](void*) {
        if (cudaFreeAsync(first, stream) != cudaSuccess) cudaGetLastError();
    });
    for (std::size_t part = 0; part < places.size(); ++part)
        places[part].first = static_cast<std::byte*>(first) + offsets[part];
    return std::make_unique<DeviceStorage>(shape, places, memory);
}

}  // namespace texelscope::cuda
