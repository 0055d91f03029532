#include "core/engine/analysis/ValueSummary.h"
#include <span>

namespace texelscope {
namespace {

/// A number of about 32 digits, as the sum of two doubles. A variance is a small difference of large sums.
struct DoubleDouble {
    static DoubleDouble sumOf(double one, double other) {
        const double sum = one + other;
        const double taken = sum - one;
        return {sum, (one - (sum - taken)) + (other - taken)};
    }
    DoubleDouble operator+(const DoubleDouble& other) const {
        const DoubleDouble sum = sumOf(high, other.high);
        return sumOf(sum.high, sum.low + low + other.low);
    }
    DoubleDouble operator*(const DoubleDouble& other) const {
        const double product = high * other.high;
        return sumOf(product, std::fma(high, other.high, -product) + (high * other.low) + (low * other.high));
    }

    double high = 0;
    double low = 0;
};

/// The number that digits stand for, of which the first counts 2 to the power of `unit`.
DoubleDouble numberOfDigits(std::span<const std::int64_t> digits, int unit) {
    DoubleDouble number;
    for (double scale = std::ldexp(1, unit); const std::int64_t digit : digits) {
        const std::int64_t rest = digit % (1 << ValueSums::digitBits);
        number = number + DoubleDouble::sumOf(static_cast<double>(digit - rest) * scale,
                                              static_cast<double>(rest) * scale);
        scale *= 1 << ValueSums::digitBits;
    }
    return number;
}

}  // namespace

ValueSummary ValueSummary::of(const ValueSums& sums) {
    if (sums.count == 0) return {};
    // Everything counts in the sum's unit, so that no square overflows.
    const int unit = sums.unit();
    const DoubleDouble sum = numberOfDigits(sums.digits, 0);
    const DoubleDouble squares = numberOfDigits(sums.squareDigits, sums.squareUnit() - (2 * unit));
    const auto count = static_cast<double>(sums.count);
    const double spread = ((squares * DoubleDouble{count}) + (sum * DoubleDouble{-sum.high, -sum.low})).high;
    const double low = ValueSums::valueOf(sums.lowKey);
    const double high = ValueSums::valueOf(sums.highKey);
    return {low, high, std::clamp(std::ldexp(sum.high / count, unit), low, high),
            low == high ? 0 : std::ldexp(std::sqrt(std::max(spread, 0.0)) / count, unit),
            std::ldexp(sum.high, unit)};
}

}  // namespace texelscope
