#pragma once

#include "core/kernels/HostDevice.h"

#include <array>

// Batcher's networks, on values that stay in registers. The compiler drops whatever only leads to results
// that are not used. T is a key, or on the host a vector of keys.

namespace texelscope {

template <class T>
ALWAYS_INLINE T lesser(const T& one, const T& other) {
    return other < one ? other : one;
}

template <class T>
ALWAYS_INLINE T greater(const T& one, const T& other) {
    return one < other ? other : one;
}

template <std::size_t First, std::size_t Stride, std::size_t Count, class T, std::size_t Size>
ALWAYS_INLINE std::array<T, Count> picked(const std::array<T, Size>& all) {
    std::array<T, Count> some{};
    if constexpr (Count > 0) {
        UNROLL
        for (std::size_t index = 0; index < Count; ++index) some[index] = all[First + (index * Stride)];
    }
    return some;
}

template <class T, std::size_t M, std::size_t N>
ALWAYS_INLINE std::array<T, M + N> merged(const std::array<T, M>& one, const std::array<T, N>& other) {
    if constexpr (N == 0) {
        return one;
    } else if constexpr (M == 0) {
        return other;
    } else if constexpr (M == 1 && N == 1) {
        return {lesser(one[0], other[0]), greater(one[0], other[0])};
    } else {
        const auto even = merged(picked<0, 2, (M + 1) / 2>(one), picked<0, 2, (N + 1) / 2>(other));
        const auto odd = merged(picked<1, 2, M / 2>(one), picked<1, 2, N / 2>(other));
        std::array<T, M + N> all{even.front()};
        all.back() = M % 2 == 1 ? even.back() : odd.back();
        UNROLL
        for (std::size_t index = 0; index < (M + N - 1) / 2; ++index) {
            all[(2 * index) + 1] = lesser(odd[index], even[index + 1]);
            all[(2 * index) + 2] = greater(odd[index], even[index + 1]);
        }
        return all;
    }
}

template <class T, std::size_t N>
ALWAYS_INLINE std::array<T, N> sorted(const std::array<T, N>& values) {
    if constexpr (N == 1)
        return values;
    else
        return merged(sorted(picked<0, 1, N / 2>(values)), sorted(picked<N / 2, 1, N - (N / 2)>(values)));
}

/// The median of two sorted lists together. The first is the longer.
template <class T, std::size_t M, std::size_t N>
ALWAYS_INLINE T medianOfBoth(const std::array<T, M>& many, const std::array<T, N>& few) {
    constexpr std::size_t rank = (M + N) / 2;
    T median = many[rank];
    UNROLL
    for (std::size_t taken = 1; taken <= N; ++taken)
        median = lesser(median, greater(many[rank - taken], few[taken - 1]));
    return median;
}

}  // namespace texelscope
