#include "core/cuda/Convolver.h"
#include "core/cuda/Cuda.h"
#include "core/cuda/Measurements.h"
#include "core/cuda/Slicer.h"
#include "core/cuda/Transfers.h"

namespace texelscope {
namespace {

using cuda::ArrayStorage;

class CudaBackend final : public Backend {
public:
    CudaBackend(int device, std::shared_ptr<Ledger> ledger) : m_device(device, std::move(ledger)) {}

    BackendIdentity identity() const override {
        return {"cuda", m_device.properties().name, m_device.index()};
    }
    MemoryAmounts memory() const override { return m_device.memory(); }
    std::int64_t slabTexels() const override {
        return std::int64_t{m_device.properties().multiProcessorCount} << 21;
    }

    std::unique_ptr<Storage> allocate(const ImageShape& shape, const std::string& owner) override {
        return std::make_unique<ArrayStorage>(m_device, shape, owner);
    }
    void upload(Storage& image, const Region& region, const RegionReader& read) override {
        m_transfers.upload(ArrayStorage::of(image), region, read);
    }
    void download(const Storage& image, const Region& region, WritableBytes out) override {
        m_transfers.download(ArrayStorage::of(image), region, out);
    }
    std::vector<Number> gather(const Storage& image, int channel, std::span<const Int3> texels) override {
        return m_measurements.gather(ArrayStorage::of(image), channel, texels);
    }
    AnyMoments moments(const Storage& image, int channel, const Region& region) override {
        return m_measurements.moments(ArrayStorage::of(image), channel, region);
    }
    std::vector<std::int64_t> count(const Storage& image, int channel, const Region& region,
                                    const Binning& binning) override {
        return m_measurements.count(ArrayStorage::of(image), channel, region, binning);
    }
    double convolve(const Operand& in, const Separable& kernel, const Region& region, Storage& out,
                    const Task& task) override {
        return m_convolver.convolve(in, kernel, region, ArrayStorage::of(out), task);
    }
    std::span<const float> draw(const Operand& image, const Slice& slice) override {
        return m_slicer.drawToHost(image, slice);
    }
    Interop* interop() override { return &m_slicer; }

private:
    cuda::Device m_device;
    cuda::Stream m_stream{m_device};
    cuda::Transfers m_transfers{m_stream};
    cuda::Measurements m_measurements{m_stream};
    cuda::Convolver m_convolver{m_stream};
    cuda::Slicer m_slicer{m_stream};
};

}  // namespace

std::unique_ptr<Backend> makeCudaBackend(int device, const std::shared_ptr<Ledger>& ledger) {
    return std::make_unique<CudaBackend>(device, ledger);
}

}  // namespace texelscope
