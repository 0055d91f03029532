#include "core/cpu/WeightedSum.h"

#include <array>
#include <cstring>

namespace texelscope {
namespace {

using EightFloats [[gnu::vector_size(32)]] = float;

/// Works on from `done` in blocks of `Count` vectors, whose sums stay in registers.
template <class Vector, std::size_t Count>
[[gnu::always_inline]] inline std::int64_t sumBlocks(std::span<const float> weights, const float* const* rows,
                                                     std::int64_t done, std::int64_t length, float* out) {
    constexpr std::int64_t lanes = std::is_same_v<Vector, float> ? 1 : 8;
    constexpr std::int64_t block = lanes * Count;
    for (; done + block <= length; done += block) {
        std::array<Vector, Count> sums{};
        for (std::size_t tap = 0; tap < weights.size(); ++tap)
            for (std::size_t index = 0; index < Count; ++index) {
                Vector values;
                std::memcpy(&values, rows[tap] + done + (index * lanes), sizeof values);
                sums[index] += weights[tap] * values;
            }
        std::memcpy(out + done, sums.data(), sizeof sums);
    }
    return done;
}

#ifdef __x86_64__
[[gnu::target_clones("arch=x86-64-v3", "default")]]
#endif
void sumRows(std::span<const float> weights, const float* const* rows, std::int64_t length, float* out) {
    std::int64_t done = sumBlocks<EightFloats, 8>(weights, rows, 0, length, out);
    done = sumBlocks<EightFloats, 1>(weights, rows, done, length, out);
    sumBlocks<float, 1>(weights, rows, done, length, out);
}

}  // namespace

void weightedSum(std::span<const float> weights, const float* const* rows, std::int64_t length, float* out) {
    sumRows(weights, rows, length, out);
}

}  // namespace texelscope
