#include "core/cuda/Launch.cuh"
#include "core/cuda/memory/ArrayStorage.h"
#include "core/cuda/memory/Imported.h"

#include <bit>
#include <cstring>

namespace texelscope::cuda {
namespace {

/// Some channels of a box, on their way from strided memory to an array's own layout.
struct Gathering {
    const std::byte* first;
    Index3 strides;
    std::int64_t channelStride;
    int channels;
    /// The number of channels of the array, which may be padded.
    int lanes;
};

template <class From, class To>
__global__ void gatherStridedKernel(Gathering from, Box box, std::byte* out) {
    forEachTexel(box, [&](const Int3& at) {
        const std::byte* const texel = from.first + at.as<std::int64_t>().dot(from.strides);
        for (int channel = 0; channel < from.channels; ++channel) {
            const To word = *reinterpret_cast<const From*>(texel + (channel * from.channelStride));
            reinterpret_cast<To*>(out)[(box.offsetOf(at) * from.lanes) + channel] =
                word << (8 * (sizeof(To) - sizeof(From)));
        }
    });
}

auto gatheringKernelFor(ScalarType type, bool isBfloat16) {
    constexpr std::array kernels{
        gatherStridedKernel<std::uint8_t, std::uint8_t>, gatherStridedKernel<std::uint16_t, std::uint16_t>,
        gatherStridedKernel<std::uint32_t, std::uint32_t>, gatherStridedKernel<std::uint64_t, std::uint64_t>};
    return isBfloat16 ? gatherStridedKernel<std::uint16_t, std::uint32_t>
                      : kernels.at(std::countr_zero<unsigned int>(bytesOf(type)));
}

bool isDense(const Strided& texels, const ImageShape& shape, const Index3& size) {
    if (texels.isBfloat16 || (shape.channels > 1 && texels.channelStride != bytesOf(shape.type)))
        return false;
    std::int64_t stride = shape.texelBytes();
    for (int axis = 0; axis < 3; stride *= size[axis++])
        if (size[axis] > 1 && texels.strides[axis] != stride) return false;
    return true;
}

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
        const ArrayStorage& target = ArrayStorage::of(image);
        const std::int64_t bytes = region.texels() * image.shape().texelBytes();
        const std::exception_ptr failure = failureOf([&] {
            if (target.matchesHostLayout() && isDense(texels, image.shape(), region.size()))
                m_stream->recorder().record(
                    {ActivityKind::Kernel, "copying from another process", 2 * bytes}, [&] {
                        target.parts().front().array->copyFrom(m_memory.part(texels.offset, bytes), {},
                                                               region, *m_stream);
                    });
            else
                for (const ArrayStorage::Part& part : target.parts()) gather(texels, part, region);
        });
        // Nothing may still read the memory when it is closed.
        m_stream->synchronise();
        if (failure) std::rethrow_exception(failure);
    }

private:
    void gather(const Strided& texels, const ArrayStorage::Part& part, const Region& region) {
        constexpr std::int64_t pieceBytes = 16 << 20;
        const ImageShape& texel = part.texel();
        const Gathering from{
            m_memory.as().data() + texels.offset + (part.firstChannel * texels.channelStride), texels.strides,
            texels.channelStride, part.channels, static_cast<int>(texel.channels)};
        for (const Region& piece : splitIntoSlabs(region, pieceBytes / texel.texelBytes())) {
            const BufferView packed = m_scratch->resize(piece.texels() * texel.texelBytes());
            launch({"gathering from another process", 2 * packed.size()},
                   gatheringKernelFor(texel.type, texels.isBfloat16), LaunchShape::covering(piece.size()),
                   *m_stream, from, Box(piece.within(region)), packed.as().data());
            part.array->copyFrom(packed, {}, piece, *m_stream);
        }
    }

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
