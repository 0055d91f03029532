#include "core/cuda/Cuda.h"
#include "core/cuda/drawing/HardwareTexture.h"
#include "core/cuda/drawing/Slicer.h"
#include "core/cuda/filters/Operations.h"
#include "core/cuda/filters/UserKernels.h"
#include "core/cuda/memory/Imported.h"
#include "core/cuda/memory/Transfers.h"
#include "core/cuda/reductions/Measurements.h"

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
    std::int64_t slabSamples() const override { return 16 * slabTexels(); }

    std::optional<std::int64_t> bytesToHold(const ImageShape& shape) const override {
        if (!cuda::Array::isWithinLimits(m_device, {{shape}})) return std::nullopt;
        const bool isPadded = shape.channels % cuda::Array::maxChannels(shape.type) == 3;
        return shape.bytes() / shape.channels * (shape.channels + (isPadded ? 1 : 0));
    }

    std::unique_ptr<Storage> allocate(const ImageShape& shape, const std::string& owner) override {
        return std::make_unique<ArrayStorage>(shape, cuda::makeArrays(m_device, {shape}, owner),
                                              Subresource());
    }

    std::unique_ptr<Storage> allocateMember(const TextureMember& member, const std::string& owner) override {
        // Each frame is a texture of its own, and so is each layer of volumes, since CUDA has no arrays of
        // those.
        Layout layout = member.layout;
        Subresource place = member.subresource;
        const bool hasLayers = layout.image.size.z == 1;
        layout.frames = 1;
        if (!hasLayers) layout.layers = 1;
        const auto key = std::tuple(member.version, std::exchange(place.frame, 0),
                                    hasLayers ? 0 : std::exchange(place.layer, 0));
        if ((layout.faces > 1 && !layout.isCube()) || !layout.pyramid.empty()) return nullptr;

        std::erase_if(m_textures, [](const auto& entry) { return entry.second.expired(); });
        std::shared_ptr<const cuda::Arrays> arrays = m_textures[key].lock();
        try {
            if (!arrays) m_textures[key] = arrays = cuda::makeArrays(m_device, layout, owner);
        } catch (const OutOfMemory&) {
            return nullptr;
        } catch (const BeyondDeviceLimits&) {
            return nullptr;
        }
        return std::make_unique<ArrayStorage>(layout.imageAt(place.level), arrays, place);
    }

    double apply(const Operation& operation, const OperationArgs& job) override {
        m_stream.synchronise();
        const double before = m_stream.recorder().kernelMilliseconds();
        if (const auto* const own = std::get_if<UserKernel>(&operation))
            m_userKernels.run(*own, job);
        else if (const auto* const function = std::get_if<FieldFunction>(&operation))
            m_fields.apply(*function, job);
        else
            cuda::applyOnDevice(operation, job, m_scratch, m_stream);
        m_stream.synchronise();
        return m_stream.recorder().kernelMilliseconds() - before;
    }
    void compile(const std::shared_ptr<const KernelSource>& source) override {
        m_userKernels.libraryOf(source);
    }
    std::unique_ptr<TextureUnit> makeTextureUnit(const TextureSpec& spec, const std::string& owner) override {
        return cuda::makeHardwareTexture(spec, owner, m_stream);
    }
    void upload(Storage& image, const Region& region, const RegionReader& read) override {
        m_transfers.upload(ArrayStorage::of(image), region, read);
    }
    void uploadAsync(Storage& image, const Region& region, const RegionReader& read) override {
        m_asyncTransfers.upload(ArrayStorage::of(image), region, read);
    }
    bool isUploadingAsync() override {
        if (cudaStreamQuery(m_asyncStream.get()) == cudaErrorNotReady) return true;
        m_asyncStream.synchronise();
        return false;
    }
    std::unique_ptr<ForeignMemory> openForeign(const ForeignHandle& handle) override {
        return cuda::importMemory(handle, m_scratch, m_stream);
    }

    void download(const Storage& image, const Region& region, WritableBytes out) override {
        m_transfers.download(ArrayStorage::of(image), region, out);
    }
    std::vector<Number> gather(const Storage& image, int channel, std::span<const Int3> texels) override {
        return m_measurements.gather(ArrayStorage::of(image), channel, texels);
    }
    AnyMoments moments(const Storage& image, int channel, const Area& area) override {
        return m_measurements.moments(ArrayStorage::of(image), channel, area);
    }
    std::vector<std::int64_t> count(const Storage& image, int channel, const Area& area,
                                    const Binning& binning) override {
        return m_measurements.count(ArrayStorage::of(image), channel, area, binning);
    }
    std::span<const float> draw(const Operand& image, const Slice& slice) override {
        return m_slicer.drawToHost(image, slice);
    }
    void findExtremes(const Operand& image, int channel, Storage& bricks, const Task& /*task*/) override {
        m_caster.findExtremes(image, channel, bricks);
        m_stream.synchronise();
    }
    std::span<const float> cast(const RayCastJob& rayJob, const Region& pixels) override {
        return m_slicer.castToHost(rayJob, pixels);
    }
    std::span<const PathVertex> trace(const Tracing& tracing) override {
        return m_slicer.traceToHost(tracing);
    }
    Interop* interop() override { return &m_slicer; }

private:
    cuda::Device m_device;
    cuda::Stream m_stream{m_device};
    cuda::Transfers m_transfers{m_stream, 8 << 20};
    cuda::Stream m_asyncStream{m_device};
    /// Reading one of its pieces outlasts a view's job, so neither waits for the other.
    cuda::Transfers m_asyncTransfers{m_asyncStream, 48 << 20};
    cuda::Measurements m_measurements{m_stream};
    cuda::DeviceBuffer m_scratch{m_stream, "Filters"};
    cuda::UserKernels m_userKernels{m_stream};
    cuda::RayCaster m_caster{m_stream};
    cuda::Fields m_fields{m_stream};
    cuda::Slicer m_slicer{m_stream, m_caster, m_fields};
    std::map<std::tuple<std::uint64_t, std::int64_t, std::int64_t>, std::weak_ptr<const cuda::Arrays>>
        m_textures;
};

}  // namespace

std::unique_ptr<Backend> makeCudaBackend(int device, const std::shared_ptr<Ledger>& ledger) {
    return std::make_unique<CudaBackend>(device, ledger);
}

}  // namespace texelscope
