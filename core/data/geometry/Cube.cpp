#include "core/data/geometry/Cube.h"

#include <algorithm>
#include <cmath>

namespace texelscope {

CubePoint cubePointOf(const Real3& direction) {
    int axis = std::abs(direction.y) >= std::abs(direction.x) ? 1 : 0;
    if (std::abs(direction.z) >= std::abs(direction[axis])) axis = 2;
    const int face = (2 * axis) + (direction[axis] < 0 ? 1 : 0);
    const FaceAxes axes = axesOfFace(face);
    const auto along = [&](const Real3& side) {
        return (direction.dot(side) / std::abs(direction[axis]) + 1) / 2;
    };
    return {face, along(axes.right), along(axes.down)};
}

CubePoint foldedOntoCube(const CubePoint& point) {
    const CubePoint edge{point.face, std::clamp(point.s, 0.0, 1.0), std::clamp(point.t, 0.0, 1.0)};
    const double beyond = std::min(std::abs(point.s - edge.s) + std::abs(point.t - edge.t), 1.0);
    return cubePointOf(directionOf(edge) - (axesOfFace(point.face).out * (2 * beyond)));
}

}  // namespace texelscope
