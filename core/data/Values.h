#pragma once

namespace texelscope {

/// Turns a stored number into the value that it stands for.
struct Rescale {
    double slope = 1;
    double intercept = 0;

    constexpr bool isIdentity() const { return slope == 1 && intercept == 0; }
    constexpr double operator()(double stored) const {
        return isIdentity() ? stored : (stored * slope) + intercept;
    }
    /// Rescales a stored number, and only then narrows it to float, since a large intercept may cancel its
    /// leading digits.
    template <class T>
    constexpr float toFloat(T stored) const {
        return isIdentity() ? static_cast<float>(stored)
                            : static_cast<float>((*this)(static_cast<double>(stored)));
    }

    bool operator==(const Rescale&) const = default;
};

/// A closed range of values.
struct ValueRange {
    double low = 0;
    double high = 1;

    constexpr double width() const { return high - low; }
    bool operator==(const ValueRange&) const = default;
};

}  // namespace texelscope
