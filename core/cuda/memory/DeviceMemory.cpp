#include "core/cuda/CudaParts.h"
#include "core/cuda/memory/ArrayStorage.h"
#include "core/cuda/memory/Imported.h"
#include "core/cuda/memory/Transfers.h"

namespace texelscope::cuda {
namespace {

class DeviceMemory final : public MemoryBackend {
public:
    explicit DeviceMemory(const Stream& stream) : m_stream(&stream) {}

    MemoryAmounts amounts() const override { return m_stream->device().memory(); }

    std::optional<std::int64_t> bytesToHold(const ImageShape& shape) const override {
        if (!Array::isWithinLimits(m_stream->device(), {{shape}})) return std::nullopt;
        const bool isPadded = shape.channels % Array::maxChannels(shape.type) == 3;
        return shape.bytes() / shape.channels * (shape.channels + (isPadded ? 1 : 0));
    }

    std::unique_ptr<Storage> allocate(const ImageShape& shape, const std::string& owner) override {
        return std::make_unique<ArrayStorage>(shape, makeArrays(m_stream->device(), {shape}, owner),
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
        std::shared_ptr<const Arrays> arrays = m_textures[key].lock();
        try {
            if (!arrays) m_textures[key] = arrays = makeArrays(m_stream->device(), layout, owner);
        } catch (const OutOfMemory&) {
            return nullptr;
        } catch (const BeyondDeviceLimits&) {
            return nullptr;
        }
        return std::make_unique<ArrayStorage>(layout.imageAt(place.level), arrays, place);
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
        return importMemory(handle, m_scratch, *m_stream);
    }

    void copy(const Storage& from, Storage& to) override {
        const ArrayStorage& source = ArrayStorage::of(from);
        m_stream->recorder().record({ActivityKind::Kernel, "copying an image", 2 * from.shape().bytes()},
                                    [&] {
                                        for (std::size_t part = 0; part < source.parts().size(); ++part)
                                            ArrayStorage::of(to).parts()[part].array->copyFrom(
                                                *source.parts()[part].array, source.place(), *m_stream);
                                    });
    }

    void download(const Storage& image, const Region& region, WritableBytes out) override {
        m_transfers.download(ArrayStorage::of(image), region, out);
    }

private:
    const Stream* m_stream;
    Transfers m_transfers{*m_stream, 5 << 20};
    Stream m_asyncStream{m_stream->device()};
    /// Reading one slab for these transfers outlasts a view's job, so neither waits for the other.
    Transfers m_asyncTransfers{m_asyncStream, 48 << 20};
    DeviceBuffer m_scratch{*m_stream, "Live link"};
    std::map<std::tuple<std::uint64_t, std::int64_t, std::int64_t>, std::weak_ptr<const Arrays>> m_textures;
};

}  // namespace

std::unique_ptr<MemoryBackend> makeDeviceMemory(const Stream& stream) {
    return std::make_unique<DeviceMemory>(stream);
}

}  // namespace texelscope::cuda
