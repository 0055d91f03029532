#include "core/cpu/filters/Rows.h"

namespace texelscope {
namespace {

template <class T>
auto widenedBits(Arithmetic<T> scalar) {
    using Bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
    if constexpr (std::is_integral_v<T>)
        return static_cast<Bits>(std::int64_t{0} + scalar);
    else
        return sameBits<Bits>(scalar);
}

template <class T>
T narrowedBits(std::uint64_t bits) {
    if constexpr (std::is_integral_v<T>)
        return static_cast<T>(bits);
    else if constexpr (sizeof(T) == 8)
        return sameBits<double>(bits);
    else
        return T(sameBits<float>(static_cast<std::uint32_t>(bits)));
}

/// Gives the compiler a loop of stride 1, which it can vectorise, beside the general one.
template <class Work>
void withStride(std::int64_t stride, const Work& work) {
    if (stride == 1)
        work(std::integral_constant<std::int64_t, 1>());
    else
        work(stride);
}

}  // namespace

ScalarRun ScalarRun::ofChannel(const Storage& image, int channel, const Index3& first, std::int64_t count) {
    const ImageShape& shape = image.shape();
    return {image.hostBytes() +
                (((shape.region().offsetOf(first) * shape.channels) + channel) * bytesOf(shape.type)),
            shape.type, shape.channels, count};
}

ScalarRun ScalarRun::ofTexels(const Storage& image, const Index3& first, std::int64_t count) {
    return {ofChannel(image, 0, first, 0).first, image.shape().type, 1, count * image.shape().channels};
}

template <class Coding>
void readRun(const ScalarRun& run, const Coding& coding, typename Coding::Value* out) {
    visitScalar(run.type, [&]<class T>() {
        withStride(run.stride, [run, coding, out](auto stride) {
            for (std::int64_t index = 0; index < run.count; ++index) {
                const Arithmetic<T> scalar = loadScalar<T>(run.first, index * stride);
                if constexpr (std::is_floating_point_v<typename Coding::Value>)
                    out[index] = coding.scaled(scalar);
                else
                    out[index] = coding.decode(widenedBits<T>(scalar));
            }
        });
    });
}

template <class Coding>
void writeRun(const ScalarRun& run, const Coding& coding, const typename Coding::Value* values) {
    visitScalar(run.type, [&]<class T>() {
        withStride(run.stride, [&](auto stride) {
            // Bytes may alias anything but a local.
            const Coding own = coding;
            const auto [first, type, step, count] = run;
            const auto* const from = values;
            for (std::int64_t index = 0; index < count; ++index)
                storeScalar(first, index * stride, narrowedBits<T>(own.encode(from[index])));
        });
    });
}

template <class Coding>
void readBrick(const Storage& image, int channel, const Border& border, const Coding& coding,
               const Brick<typename Coding::Value>& brick) {
    const Int3 size = image.shape().size.as<int>();
    const Int3 end = brick.begin + brick.size;
    const auto fill = coding.fill(border.fill);
    for (int z = brick.begin.z; z < end.z; ++z)
        for (int y = brick.begin.y; y < end.y; ++y) {
            Index3 from{0, addressed(y, size.y, border.mode), addressed(z, size.z, border.mode)};
            for (int x = brick.begin.x, count = 0; x < end.x; x += count) {
                from.x = addressed(x, size.x, border.mode);
                count = x == from.x && x >= 0 ? std::min(end.x, size.x) - x : 1;
                if (std::min({from.x, from.y, from.z}) == beyondBorder)
                    std::fill_n(&brick({x, y, z}), count, fill);
                else
                    readRun(ScalarRun::ofChannel(image, channel, from, count), coding, &brick({x, y, z}));
            }
        }
}

template void readRun(const ScalarRun&, const ValueCoding<float>&, float*);
template void readRun(const ScalarRun&, const ValueCoding<double>&, double*);
template void readRun(const ScalarRun&, const KeyCoding<std::uint32_t>&, std::uint32_t*);
template void readRun(const ScalarRun&, const KeyCoding<std::uint64_t>&, std::uint64_t*);
template void writeRun(const ScalarRun&, const ValueCoding<float>&, const float*);
template void writeRun(const ScalarRun&, const ValueCoding<double>&, const double*);
template void writeRun(const ScalarRun&, const KeyCoding<std::uint32_t>&, const std::uint32_t*);
template void writeRun(const ScalarRun&, const KeyCoding<std::uint64_t>&, const std::uint64_t*);
template void readBrick(const Storage&, int, const Border&, const ValueCoding<float>&, const Brick<float>&);
template void readBrick(const Storage&, int, const Border&, const ValueCoding<double>&, const Brick<double>&);
template void readBrick(const Storage&, int, const Border&, const KeyCoding<std::uint32_t>&,
                        const Brick<std::uint32_t>&);
template void readBrick(const Storage&, int, const Border&, const KeyCoding<std::uint64_t>&,
                        const Brick<std::uint64_t>&);

}  // namespace texelscope
