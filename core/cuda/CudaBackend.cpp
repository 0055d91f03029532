#include "core/cuda/Cuda.h"
#include "core/cuda/CudaParts.h"
#include <bit>

namespace texelscope {
namespace {

class CudaBackend final : public Backend {
public:
    CudaBackend(int device, GpuMemory memory, const std::shared_ptr<Ledger>& ledger)
        : m_device(device, ledger), m_stream(m_device, memory == GpuMemory::Arrays),
          m_memory(cuda::makeDeviceMemory(m_stream, memory)),
          m_objects(cuda::makeDeviceObjects(m_stream, ledger, *m_reductions)) {}

    BackendIdentity identity() const override {
        return {"cuda", m_device.properties().name, m_device.index()};
    }
    std::int64_t slabTexels() const override {
        return std::int64_t{m_device.properties().multiProcessorCount} << 21;
    }

    void orderAfter(std::uintptr_t stream) override {
        m_handOver.order(std::bit_cast<cudaStream_t>(stream), m_stream.get());
    }
    void orderBefore(std::uintptr_t stream) override {
        m_handOver.order(m_stream.get(), std::bit_cast<cudaStream_t>(stream));
    }

    MemoryBackend& memory() override { return *m_memory; }
    FilterBackend& filters() override { return *m_filters; }
    ReductionBackend& reductions() override { return *m_reductions; }
    ObjectBackend& objects() override { return *m_objects; }
    DrawingBackend& drawing() override { return *m_drawing; }

private:
    cuda::Device m_device;
    cuda::Stream m_stream;
    cuda::Event m_handOver{m_device};
    std::unique_ptr<MemoryBackend> m_memory;
    std::unique_ptr<FilterBackend> m_filters = cuda::makeDeviceFilters(m_stream);
    std::unique_ptr<ReductionBackend> m_reductions = cuda::makeDeviceReductions(m_stream);
    std::unique_ptr<ObjectBackend> m_objects;
    std::unique_ptr<DrawingBackend> m_drawing = cuda::makeDeviceDrawing(m_stream);
};

}  // namespace

std::unique_ptr<Backend> makeCudaBackend(int device, GpuMemory memory,
                                         const std::shared_ptr<Ledger>& ledger) {
    return std::make_unique<CudaBackend>(device, memory, ledger);
}

}  // namespace texelscope
