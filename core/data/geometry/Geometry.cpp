#include "core/data/geometry/Geometry.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

namespace texelscope {

int dominantAxis(const Real3& vector) {
    const int inPlane = std::abs(vector.y) > std::abs(vector.x) ? 1 : 0;
    return std::abs(vector.z) > std::abs(vector[inPlane]) ? 2 : inPlane;
}

void Geometry::setStep(int axis, const Real3& step) {
    const double length = std::hypot(step.x, step.y, step.z);
    if (!std::isnormal(length)) return;
    spacing[axis] = length;
    direction[axis] = Real3{step.x / length, step.y / length, step.z / length} + Real3{};  // -0 becomes 0.
    spacingAssumed = false;
    if (axis == 2) sliceStepAssumed = false;
}

void Geometry::flipWorld(const Real3& signs) {
    for (Real3* vector : {&origin, &direction.x, &direction.y, &direction.z})
        for (int world = 0; world < 3; ++world) (*vector)[world] = ((*vector)[world] * signs[world]) + 0.0;
}

void Geometry::turnAsPhotograph(int orientation) {
    if (orientation < 2 || orientation > 8) return;
    constexpr Real3 right{1, 0, 0};
    constexpr Real3 left{-1, 0, 0};
    constexpr Real3 down{0, 1, 0};
    constexpr Real3 up{0, -1, 0};
    constexpr std::array<std::pair<Real3, Real3>, 7> turns{
        {{left, down}, {left, up}, {right, up}, {down, right}, {down, left}, {up, left}, {up, right}}};
    std::tie(direction.x, direction.y) = turns.at(orientation - 2);
}

bool Geometry::isSheared() const {
    const auto& [x, y, z] = direction;
    return std::max({std::abs(x.dot(y)), std::abs(y.dot(z)), std::abs(z.dot(x))}) > 1e-4;
}

Real3 Geometry::worldPosition(const Real3& index) const {
    Real3 position = origin;
    for (int axis = 0; axis < 3; ++axis)
        position = position + direction[axis] * (index[axis] * spacing[axis]);
    return position;
}

}  // namespace texelscope
