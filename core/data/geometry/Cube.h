#pragma once

#include "core/base/Vector3.h"

#include <array>
#include <string_view>

// Cube maps as OpenGL, Direct3D, Vulkan and CUDA all lay them out.

namespace texelscope {

inline constexpr std::array<std::string_view, 6> faceNames{"+X", "−X", "+Y", "−Y", "+Z", "−Z"};

/// A position on a face of the cube. The coordinates run from 0 to 1, rightwards and downwards.
struct CubePoint {
    int face = 0;
    double s = 0.5;
    double t = 0.5;
};

struct FaceAxes {
    Real3 out;
    Real3 right;
    Real3 down;
};

constexpr FaceAxes axesOfFace(int face) {
    const double sign = face % 2 == 0 ? 1 : -1;
    if (face < 2) return {{sign, 0, 0}, {0, 0, -sign}, {0, -1, 0}};
    if (face < 4) return {{0, sign, 0}, {1, 0, 0}, {0, 0, sign}};
    return {{0, 0, sign}, {sign, 0, 0}, {0, -1, 0}};
}

/// The direction towards a point on a face. The vector ends on the cube that reaches from -1 to 1.
constexpr Real3 directionOf(const CubePoint& point) {
    const FaceAxes axes = axesOfFace(point.face);
    return axes.out + (axes.right * ((2 * point.s) - 1)) + (axes.down * ((2 * point.t) - 1));
}

/// The point on a face that a non-zero direction hits. On an edge, z wins over y and y over x.
CubePoint cubePointOf(const Real3& direction);

/// Wraps a point that lies beyond one edge of its face onto the neighbouring face.
CubePoint foldedOntoCube(const CubePoint& point);

}  // namespace texelscope
