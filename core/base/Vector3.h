#pragma once

#include <cstdint>

namespace texelscope {

/// Three numbers, x first. Everything is constexpr, which also makes it callable from kernels.
template <class T>
struct Vector3 {
    T x{};
    T y{};
    T z{};

    constexpr T& operator[](int axis) {
        if (axis == 0) return x;
        return axis == 1 ? y : z;
    }
    constexpr const T& operator[](int axis) const {
        if (axis == 0) return x;
        return axis == 1 ? y : z;
    }
    template <class U>
    constexpr Vector3<U> as() const {
        return {static_cast<U>(x), static_cast<U>(y), static_cast<U>(z)};
    }
    constexpr T product() const { return x * y * z; }

    constexpr T dot(const Vector3& other) const { return (x * other.x) + (y * other.y) + (z * other.z); }

    constexpr Vector3 cross(const Vector3& other) const {
        return {(y * other.z) - (z * other.y), (z * other.x) - (x * other.z), (x * other.y) - (y * other.x)};
    }

    constexpr bool operator==(const Vector3&) const = default;
    constexpr Vector3 operator+(const Vector3& other) const {
        return {x + other.x, y + other.y, z + other.z};
    }
    constexpr Vector3 operator-(const Vector3& other) const {
        return {x - other.x, y - other.y, z - other.z};
    }
    constexpr Vector3 operator*(T factor) const { return {x * factor, y * factor, z * factor}; }
    constexpr Vector3 operator/(T divisor) const { return {x / divisor, y / divisor, z / divisor}; }
    /// Multiplication and division of two vectors work component by component.
    constexpr Vector3 operator*(const Vector3& other) const {
        return {x * other.x, y * other.y, z * other.z};
    }
    constexpr Vector3 operator/(const Vector3& other) const {
        return {x / other.x, y / other.y, z / other.z};
    }
};

using Index3 = Vector3<std::int64_t>;
using Real3 = Vector3<double>;

template <class T>
constexpr T divideRoundingUp(T value, T divisor) {
    return (value + divisor - 1) / divisor;
}

}  // namespace texelscope
