#include "core/cpu/filters/CombineRows.h"

#include "core/cpu/Lanes.h"
#include "core/kernels/filters/Separable.h"
#include "core/kernels/filters/SortingNetworks.h"

namespace texelscope {
namespace {

/// Combines the rows from index `done` in blocks of `Count` vectors, whose results stay in registers.
template <class Vector, std::size_t Count, class T>
ALWAYS_INLINE std::int64_t combineBlocks(std::span<const T* const> rows, const WeightFor<T>* weights,
                                         std::int64_t done, std::int64_t length, T* out) {
    constexpr std::int64_t lanes = std::is_same_v<Vector, T> ? 1 : LanesOf<T>::count;
    constexpr std::int64_t block = lanes * Count;
    for (; done + block <= length; done += block) {
        std::array<Vector, Count> results{};
        if constexpr (std::is_integral_v<T>) results.fill(~Vector{});
        for (std::size_t tap = 0; tap < rows.size(); ++tap)
            for (std::size_t index = 0; index < Count; ++index) {
                Vector values;
                std::memcpy(&values, rows[tap] + done + (index * lanes), sizeof values);
                if constexpr (std::is_integral_v<T>)
                    results[index] = lesser(results[index], values);
                else
                    results[index] += weights[tap] * values;
            }
        std::memcpy(out + done, results.data(), sizeof results);
    }
    return done;
}

template <class T>
WIDEST_VECTORS void combineAll(std::span<const T* const> rows, const WeightFor<T>* weights,
                               std::int64_t length, T* out) {
    std::int64_t done = combineBlocks<Lanes<T>, 8>(rows, weights, 0, length, out);
    done = combineBlocks<Lanes<T>, 1>(rows, weights, done, length, out);
    combineBlocks<T, 1>(rows, weights, done, length, out);
}

}  // namespace

void combineRows(std::span<const float* const> rows, const float* weights, std::int64_t length, float* out) {
    combineAll(rows, weights, length, out);
}

void combineRows(std::span<const double* const> rows, const double* weights, std::int64_t length,
                 double* out) {
    combineAll(rows, weights, length, out);
}

void combineRows(std::span<const std::uint32_t* const> rows, const float* weights, std::int64_t length,
                 std::uint32_t* out) {
    combineAll(rows, weights, length, out);
}

void combineRows(std::span<const std::uint64_t* const> rows, const float* weights, std::int64_t length,
                 std::uint64_t* out) {
    combineAll(rows, weights, length, out);
}

}  // namespace texelscope
