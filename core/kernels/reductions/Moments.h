#pragma once

#include "core/kernels/HostDevice.h"

#include <cmath>
#include <limits>
#include <type_traits>

namespace texelscope {

/// A summary of values of type T. The extremes, mean and spread cover the finite ones.
template <class T>
struct Moments {
    std::int64_t finite = 0;
    std::int64_t nan = 0;
    std::int64_t infinite = 0;
    T lowest = std::numeric_limits<T>::max();
    T highest = std::numeric_limits<T>::lowest();
    double mean = 0;
    /// The sum of squared distances from the mean.
    double spread = 0;

    /// The pairwise update of Chan, Golub and LeVeque, which stays accurate far from zero.
    HOST_DEVICE Moments operator+(const Moments& other) const {
        Moments sum = finite > 0 ? *this : other;
        sum.finite = finite + other.finite;
        sum.nan = nan + other.nan;
        sum.infinite = infinite + other.infinite;
        if (finite == 0 || other.finite == 0) return sum;
        sum.lowest = other.lowest < lowest ? other.lowest : lowest;
        sum.highest = highest < other.highest ? other.highest : highest;
        const double gap = other.mean - mean;
        const double fraction = static_cast<double>(other.finite) / static_cast<double>(sum.finite);
        sum.mean += gap * fraction;
        sum.spread += other.spread + (gap * gap * fraction * static_cast<double>(finite));
        return sum;
    }
};

/// Gathers moments one value at a time. Its sums are taken about the first value, so they do not cancel.
template <class T>
class MomentsAccumulator {
public:
    HOST_DEVICE void add(T value) {
        if constexpr (std::is_floating_point_v<T>) {
            if (!std::isfinite(value)) {
                if (std::isnan(value))
                    ++m_moments.nan;
                else
                    ++m_moments.infinite;
                return;
            }
        }
        if (m_moments.finite++ == 0) m_first = static_cast<double>(value);
        m_moments.lowest = value < m_moments.lowest ? value : m_moments.lowest;
        m_moments.highest = m_moments.highest < value ? value : m_moments.highest;
        const double distance = static_cast<double>(value) - m_first;
        m_sum += distance;
        m_squares += distance * distance;
    }

    HOST_DEVICE Moments<T> result() const {
        Moments<T> moments = m_moments;
        if (moments.finite == 0) return moments;
        const double shift = m_sum / static_cast<double>(moments.finite);
        moments.mean = m_first + shift;
        moments.spread = std::fmax(m_squares - (m_sum * shift), 0.0);
        return moments;
    }

private:
    Moments<T> m_moments;
    double m_first = 0;
    double m_sum = 0;
    double m_squares = 0;
};

}  // namespace texelscope
