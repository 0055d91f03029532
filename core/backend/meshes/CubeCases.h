#pragma once

#include <array>
#include <cstdint>
#include <vector>

// A cube's corner has the number x + 2y + 4z. An edge has 8 times its axis, plus the corner at its low end.

namespace texelscope {

/// The triangles that part some corners of a cube from the others. They face away from those corners.
struct CubeCase {
    std::uint8_t triangles = 0;
    /// The edges on which the triangles' vertices lie, three for each.
    std::array<std::uint8_t, 15> edges{};
};

/// The 256 cases of marching cubes, by the bits of the corners that are inside. Corners that only share a
/// diagonal are kept apart, so two cubes always agree on the face between them.
const std::vector<CubeCase>& cubeCases();

}  // namespace texelscope
