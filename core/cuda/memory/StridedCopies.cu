#include "core/cuda/Launch.cuh"
#include "core/cuda/memory/StridedCopies.h"

#include <bit>

namespace texelscope::cuda {
namespace {

template <class From, class To>
__global__ void stridedCopyKernel(LentTexels from, LentTexels to, Box box, int channels) {
    forEachTexel(box, [&](const Int3& at) {
        const std::byte* const source = from.first + at.as<std::int64_t>().dot(from.strides);
        std::byte* const target = to.first + at.as<std::int64_t>().dot(to.strides);
        for (int channel = 0; channel < channels; ++channel) {
            const To word = *reinterpret_cast<const From*>(source + (channel * from.channelStride));
            *reinterpret_cast<To*>(target + (channel * to.channelStride)) =
                word << (8 * (sizeof(To) - sizeof(From)));
        }
    });
}

}  // namespace

void copyStrided(const ImageShape& shape, const LentTexels& from, const LentTexels& to, const Stream& stream,
                 bool widensBfloat16) {
    constexpr std::array kernels{
        stridedCopyKernel<std::uint8_t, std::uint8_t>, stridedCopyKernel<std::uint16_t, std::uint16_t>,
        stridedCopyKernel<std::uint32_t, std::uint32_t>, stridedCopyKernel<std::uint64_t, std::uint64_t>};
    launch({"gathering texels", 2 * shape.bytes()},
           widensBfloat16 ? stridedCopyKernel<std::uint16_t, std::uint32_t>
                          : kernels.at(std::countr_zero<unsigned int>(bytesOf(shape.type))),
           LaunchShape::covering(shape.size), stream, from, to, Box(shape.region()),
           static_cast<int>(shape.channels));
}

}  // namespace texelscope::cuda
