#pragma once

#include "core/kernels/HostDevice.h"
#include <type_traits>

namespace texelscope::fitting {

// The encoders are written for a number type `Real`. On a GPU it is a float, and a thread encodes one block.
// On the CPU it is a vector, with a block in each lane. Code therefore selects with ?: where it would branch,
// and what one lane holds never changes another's result. Nothing is fused, so both back ends give the same
// bits.

template <class Real>
constexpr bool isScalar = std::is_arithmetic_v<Real>;

/// The result of a comparison.
template <class Real>
using Mask = decltype(Real{} < Real{});
template <class Real>
using Whole = std::conditional_t<isScalar<Real>, int, Mask<Real>>;

template <class Real>
constexpr int laneCount = isScalar<Real> ? 1 : static_cast<int>(sizeof(Real)) / 4;

template <class Number>
ALWAYS_INLINE int wholeInLane(const Number& number, int lane) {
    if constexpr (isScalar<Number>)
        return static_cast<int>(number);
    else
        return static_cast<int>(number[lane]);
}

/// Converts the numbers of all lanes between floats and integers.
template <class To, class From>
ALWAYS_INLINE To convertedLanes(const From& numbers) {
#ifndef __CUDACC__
    if constexpr (!isScalar<From>)
        return __builtin_convertvector(numbers, To);
    else
#endif
        return static_cast<To>(numbers);
}

/// The numbers that a function gives for each lane.
template <class Number, class OfLane>
ALWAYS_INLINE Number byLanes(const OfLane& ofLane) {
    if constexpr (isScalar<Number>) {
        return ofLane(0);
    } else {
        Number number{};
        for (int lane = 0; lane < laneCount<Number>; ++lane) number[lane] = ofLane(lane);
        return number;
    }
}

template <class Test>
ALWAYS_INLINE bool inAnyLane(const Test& test) {
    int any = 0;
    for (int lane = 0; lane < laneCount<Test>; ++lane) any |= wholeInLane(test, lane);
    return any != 0;
}

template <class Real>
ALWAYS_INLINE Real everywhere(float value) {
    return Real{} + value;
}

template <class Real>
ALWAYS_INLINE Real lesser(const Real& one, const Real& other) {
    return one < other ? one : other;
}

template <class Real>
ALWAYS_INLINE Real greater(const Real& one, const Real& other) {
    return one > other ? one : other;
}

template <class Real>
ALWAYS_INLINE Real within(const Real& value, float low, float high) {
    return lesser(greater(value, everywhere<Real>(low)), everywhere<Real>(high));
}

template <class Real>
ALWAYS_INLINE Real squared(const Real& value) {
    return value * value;
}

/// The nearest integer to a value below 2²². The sum with 1.5 × 2²³ has no bits left for a fraction.
template <class Real>
ALWAYS_INLINE Real nearest(const Real& value) {
    return (value + 0x1.8p23F) - 0x1.8p23F;
}

/// More than the error of any block.
inline constexpr float hugeError = 1e30F;

}  // namespace texelscope::fitting
