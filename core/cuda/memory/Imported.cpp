#include "core/cuda/memory/Imported.h"
#include "core/cuda/memory/DeviceStorage.h"

#include <bit>
#include <cstring>

namespace texelscope::cuda {
namespace {

/// Asks the driver for the size of an allocation. The runtime has no such call, and the driver's library is
/// never linked.
std::int64_t sizeOfAllocationAt(void* start) {
    int (*findRange)(void** base, std::size_t* size, void* inside) = nullptr;
    check(cudaGetDriverEntryPointByVersion("cuMemGetAddressRange", reinterpret_cast<void**>(&findRange),
                                           12000, cudaEnableDefault),
          "measuring another process's memory");
    void* base = nullptr;
    std::size_t size = 0;
    if (findRange == nullptr || findRange(&base, &size, start) != 0) return 0;
    return static_cast<std::byte*>(base) + size - static_cast<std::byte*>(start);
}

class ImportedMemory final : public ForeignMemory {
public:
    using Mapping = Handle<void*, cudaIpcCloseMemHandle>;

    ImportedMemory(Mapping mapping, DeviceBuffer& scratch, const Stream& stream)
        : m_mapping(std::move(mapping)), m_memory(m_mapping.get(), sizeOfAllocationAt(m_mapping.get())),
          m_scratch(&scratch), m_stream(&stream) {}

    std::int64_t size() const override { return m_memory.size(); }

    void copy(const Strided& texels, Storage& image, const Region& region) override {
        const std::exception_ptr failure = failureOf([&] {
            DeviceStorage::of(image).copyFrom(
                {m_memory.as().data() + texels.offset, texels.strides, texels.channelStride}, region,
                *m_scratch, *m_stream, texels.isBfloat16);
        });
        // Nothing may still read the memory when it is closed.
        m_stream->synchronise();
        if (failure) std::rethrow_exception(failure);
    }

private:
    Mapping m_mapping;
    BufferView m_memory;
    DeviceBuffer* m_scratch;
    const Stream* m_stream;
};

}  // namespace

std::unique_ptr<ForeignMemory> importMemory(const ForeignHandle& handle, DeviceBuffer& scratch,
                                            const Stream& stream) {
    stream.device().use();
    if (std::memcmp(&stream.device().properties().uuid, handle.gpu.data(), handle.gpu.size()) != 0)
        return nullptr;
    ImportedMemory::Mapping mapping;
    if (cudaIpcOpenMemHandle(mapping.receiver(), std::bit_cast<cudaIpcMemHandle_t>(handle.memory),
                             cudaIpcMemLazyEnablePeerAccess) == cudaSuccess)
        return std::make_unique<ImportedMemory>(std::move(mapping), scratch, stream);
    cudaGetLastError();
    return nullptr;
}

}  // namespace texelscope::cuda
