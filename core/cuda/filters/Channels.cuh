#pragma once

#include "core/cuda/Launch.cuh"
#include "core/cuda/memory/Texels.cuh"

#include <cuda_fp16.h>

// Operations go one channel at a time, and learn the types at run time. So each has one kernel, not one for
// each type.

namespace texelscope::cuda {

__device__ inline float centreOf(int index) {
    return static_cast<float>(index) + 0.5F;
}

/// Decodes several scalars, and tests the type once for all of them.
template <class Coding, std::size_t Count>
__device__ auto decodedEach(const Coding& coding, const std::array<std::uint32_t, Count>& bits) {
    std::array<typename Coding::Value, Count> values{};
    const auto each = [&](const auto& decode) {
        UNROLL for (std::size_t index = 0; index < Count; ++index) values[index] = decode(bits[index]);
        return values;
    };
    if constexpr (std::is_same_v<typename Coding::Value, float>) {
        if (coding.isPlain && coding.kind == ScalarKind::Float)
            return each([](std::uint32_t own) { return sameBits<float>(own); });
        if (coding.isPlain && coding.kind == ScalarKind::Unsigned)
            return each([](std::uint32_t own) { return static_cast<float>(own); });
        if (coding.scalesInFloats && coding.kind != ScalarKind::Float)
            return each([&](std::uint32_t own) {
                return fmaf(static_cast<float>(static_cast<std::int32_t>(own)), coding.slope,
                            coding.intercept);
            });
    }
    return each([&](std::uint32_t own) { return coding.decode(own); });
}

/// One channel of an input, at any coordinates.
template <class Coding>
struct ChannelReader {
    using Value = typename Coding::Value;

    ChannelReader(const Storage& image, int index, const Border& border, const Coding& by)
        : channel(DeviceStorage::of(image).channel(index)), size(image.shape().size.as<int>()),
          mode(border.mode), isWide(bytesOf(image.shape().type) == 8), coding(by),
          fill(by.fill(border.fill)) {}

    __device__ Value operator()(Int3 texel) const {
        const auto [x, y, z] = texel.as<unsigned int>();
        const auto [width, height, depth] = size.as<unsigned int>();
        if (x >= width || y >= height || z >= depth) {
            texel = broughtInside(texel);
            if ((texel.x | texel.y | texel.z) < 0) return fill;
        }
        return channel.isPlain
                   ? coding.decode(plainBits(centreOf(texel.x), centreOf(texel.y), centreOf(texel.z)))
                   : ofAnyArray(texel);
    }

    __device__ std::uint32_t plainBits(float x, float y, float z) const {
        return tex3D<unsigned int>(channel.texture, x, y, z);
    }
    __device__ __noinline__ Int3 broughtInside(Int3 texel) const {
        return {addressed(texel.x, size.x, mode), addressed(texel.y, size.y, mode),
                addressed(texel.z, size.z, mode)};
    }
    __device__ __noinline__ Value ofAnyArray(Int3 texel) const {
        return isWide ? coding.decode(ArrayTexels<std::uint64_t>{channel}(texel))
                      : coding.decode(ArrayTexels<std::uint32_t>{channel}(texel));
    }

    ChannelTexture channel;
    Int3 size;
    Address mode;
    bool isWide;
    Coding coding;
    Value fill;
};

using ValueReader = ChannelReader<ValueCoding<double>>;

/// One channel of a result. A surface is addressed in bytes, so a scalar is written without its neighbours.
struct ChannelWriter {
    ChannelWriter(const Storage& image, int index)
        : bytes(bytesOf(image.shape().type)), isHalf(image.shape().type == ScalarType::Float16) {
        const DeviceStorage::Part& part = DeviceStorage::of(image).partOf(index);
        kind = part.kind();
        if (kind == ArrayKind::Linear) {
            first = part.lent.first + ((index - part.firstChannel) * part.lent.channelStride);
            strides = part.lent.strides;
            return;
        }
        surface = part.surface.value().get();
        texelBytes = static_cast<int>(part.texel().texelBytes());
        offset = (index - part.firstChannel) * bytes;
    }

    /// Writes one value. `InVolume` promises that the channel is in an array that is a volume.
    template <bool InVolume = false, class Coding>
    __device__ void write(const Coding& coding, typename Coding::Value value, const Int3& texel) const {
        encode(coding, value, [&](const auto& scalar) { store<InVolume>(scalar, texel); });
    }

    /// Hands a value to `take` as a word of the channel's width.
    template <class Coding, class Take>
    __device__ void encode(const Coding& coding, typename Coding::Value value, const Take& take) const {
        const auto bits = coding.encode(value);
        const auto narrow = static_cast<std::uint32_t>(bits);
        if (std::is_same_v<typename Coding::Value, float> || bytes == 4)
            take(narrow);
        else if (bytes == 1)
            take(static_cast<std::uint8_t>(narrow));
        else if (sizeof bits == 4 || bytes == 2)
            take(isHalf ? __half_as_ushort(__float2half_rn(sameBits<float>(narrow)))
                        : static_cast<std::uint16_t>(narrow));
        else
            take(sameBits<uint2>(std::uint64_t{bits}));
    }

    template <bool InVolume = false, class Scalar>
    __device__ void store(const Scalar& scalar, const Int3& texel) const {
        if (!InVolume && kind == ArrayKind::Linear)
            *reinterpret_cast<Scalar*>(first + texel.as<std::int64_t>().dot(strides)) = scalar;
        else
            writeSurface(scalar, surface, InVolume ? ArrayKind::Volume : kind,
                         {(texel.x * texelBytes) + offset, texel.y, texel.z});
    }

    cudaSurfaceObject_t surface = 0;
    /// Where the channel is, in linear memory.
    std::byte* first = nullptr;
    Index3 strides;
    ArrayKind kind = ArrayKind::Volume;
    int texelBytes = 0;
    int offset = 0;
    int bytes;
    bool isHalf;
};

/// One channel of an operation, as a kernel takes it.
template <class Coding>
struct ChannelJob {
    ChannelJob(const OperationArgs& job, int channel, const Border& border, const Coding& coding)
        : in(*job.in().storage, channel, border, coding), out(*job.out, channel), box(job.region),
          bytes(job.region.texels() * (bytesOf(job.in().storage->shape().type) + out.bytes)) {}

    template <bool InVolume = false>
    __device__ void write(typename Coding::Value value, const Int3& texel) const {
        out.write<InVolume>(in.coding, value, texel);
    }

    ChannelReader<Coding> in;
    ChannelWriter out;
    Box box;
    /// The bytes that the operation reads and writes, if each texel is read once.
    std::int64_t bytes;
};

template <template <class> class Job = ChannelJob, class Coding, class Work>
void forEachChannel(const OperationArgs& job, const Border& border, const Coding& coding, const Work& work) {
    for (int channel = 0; channel < job.out->shape().channels; ++channel) {
        job.task.throwIfCancelled();
        work(Job<Coding>(job, channel, border, coding));
    }
}

}  // namespace texelscope::cuda
