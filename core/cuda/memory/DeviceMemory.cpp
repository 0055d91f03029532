#include "core/cuda/CudaParts.h"
#include "core/cuda/memory/DeviceStorage.h"
#include "core/cuda/memory/Imported.h"
#include "core/cuda/memory/LinearPool.h"
#include "core/cuda/memory/Transfers.h"

namespace texelscope::cuda {
namespace {

class DeviceMemory final : public MemoryBackend {
public:
    DeviceMemory(const Stream& stream, GpuMemory memory) : m_stream(&stream) {
        if (memory == GpuMemory::Linear) m_linear.emplace(stream);
    }

    MemoryAmounts amounts() const override { return m_stream->device().memory(); }

    std::optional<std::int64_t> bytesToHold(const ImageShape& shape) const override {
        if (!m_linear && !Array::isWithinLimits(m_stream->device(), {{shape}})) return std::nullopt;
        const bool isPadded = shape.channels % Array::maxChannels(shape.type) == 3;
        return shape.bytes() / shape.channels * (shape.channels + (isPadded ? 1 : 0));
    }

    std::unique_ptr<Storage> allocate(const ImageShape& shape, const std::string& owner) override {
        if (m_linear) return m_linear->allocate(shape, owner);
        return std::make_unique<DeviceStorage>(shape, makeArrays(m_stream->device(), {shape}, owner),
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
        if (m_linear || (layout.faces > 1 && !layout.isCube()) || !layout.pyramid.empty()) return nullptr;

        std::erase_if(m_textures, [](const auto& entry) { return entry.second.expired(); });
        std::shared_ptr<const Arrays> arrays = m_textures[key].lock();
        try {
            if (!arrays) m_textures[key] = arrays = makeArrays(m_stream->device(), layout, owner);
        } catch (const OutOfMemory&) {
            return nullptr;
        } catch (const BeyondDeviceLimits&) {
            return nullptr;
        }
        return std::make_unique<DeviceStorage>(layout.imageAt(place.level), arrays, place);
    }

    std::unique_ptr<Storage> borrow(const ImageShape& shape, const LentTexels& texels) override {
        return m_linear ? std::make_unique<DeviceStorage>(shape, texels) : nullptr;
    }
    void copyIn(const LentTexels& from, Storage& image) override {
        DeviceStorage::of(image).copyFrom(from, image.shape().region(), m_scratch, *m_stream);
    }
    void copyOut(const Storage& image, const LentTexels& to) override {
        DeviceStorage::of(image).copyTo(to, image.shape().region(), m_scratch, *m_stream);
    }

    void upload(Storage& image, const Region& region, const RegionReader& read) override {
        m_transfers.upload(DeviceStorage::of(image), region, read);
    }
    void uploadAsync(Storage& image, const Region& region, const RegionReader& read) override {
        m_asyncTransfers.upload(DeviceStorage::of(image), region, read);
    }
    bool isUploadingAsync() override {
        if (cudaStreamQuery(m_asyncStream.get()) == cudaErrorNotReady) return true;
        m_asyncStream.synchronise();
        return false;
    }
    std::unique_ptr<ForeignMemory> openForeign(const ForeignHandle& handle) override {
        return importMemory(handle, m_scratch, *m_stream);
    }

    void copy(const Storage& from, Storage& to) override {
        const DeviceStorage& source = DeviceStorage::of(from);
        if (m_linear) {
            copyRegion(source, DeviceStorage::of(to), from.shape().region(), m_scratch, *m_stream);
            return;
        }
        m_stream->recorder().record({ActivityKind::Kernel, "copying an image", 2 * from.shape().bytes()},
                                    [&] {
                                        for (std::size_t part = 0; part < source.parts().size(); ++part)
                                            DeviceStorage::of(to).parts()[part].array->copyFrom(
                                                *source.parts()[part].array, source.place(), *m_stream);
                                    });
    }

    void download(const Storage& image, const Region& region, WritableBytes out) override {
        m_transfers.download(DeviceStorage::of(image), region, out);
    }

private:
    const Stream* m_stream;
    /// The pool that images come from, unless they are arrays.
    std::optional<LinearPool> m_linear;
    Transfers m_transfers{*m_stream, 5 << 20};
    Stream m_asyncStream{m_stream->device()};
    /// Reading one slab for these transfers outlasts a view's job, so neither waits for the other.
    Transfers m_asyncTransfers{m_asyncStream, 48 << 20};
    DeviceBuffer m_scratch{*m_stream, "Live link"};
    std::map<std::tuple<std::uint64_t, std::int64_t, std::int64_t>, std::weak_ptr<const Arrays>> m_textures;
};

}  // namespace

std::unique_ptr<MemoryBackend> makeDeviceMemory(const Stream& stream, GpuMemory memory) {
    return std::make_unique<DeviceMemory>(stream, memory);
}

}  // namespace texelscope::cuda
