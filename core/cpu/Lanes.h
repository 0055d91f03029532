#pragma once

#include <cstdint>
#include <cstring>

// Marks a function that is compiled for AVX2 as well, with all that it calls. The processor picks at
// start-up.
#if defined(__x86_64__) && !defined(__clang__)
#define WIDEST_VECTORS [[gnu::target_clones("arch=x86-64-v3", "default"), gnu::flatten]]
#else
#define WIDEST_VECTORS
#endif

namespace texelscope {

template <class T>
struct LanesOf {
    static constexpr int count = 32 / sizeof(T);
    using Vector [[gnu::vector_size(32)]] = T;
};

/// Neighbours along x, which are worked on at once.
template <class T>
using Lanes = typename LanesOf<T>::Vector;

template <class T>
[[gnu::always_inline]] inline Lanes<T> loadLanes(const T* first) {
    Lanes<T> lanes;
    std::memcpy(&lanes, first, sizeof lanes);
    return lanes;
}

template <class T>
[[gnu::always_inline]] inline void storeLanes(T* first, const Lanes<T>& lanes) {
    std::memcpy(first, &lanes, sizeof lanes);
}

}  // namespace texelscope
