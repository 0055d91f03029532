#include "core/backend/meshes/CubeCases.h"

#include "core/base/Vector3.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <span>

namespace texelscope {
namespace {

unsigned int cubeEdgeBetween(unsigned int one, unsigned int other) {
    return (8 * std::countr_zero(one ^ other)) + (one & other);
}

Real3 middleOfCubeEdge(unsigned int edge) {
    Real3 middle = Vector3<unsigned int>{edge & 1U, (edge >> 1U) & 1U, (edge >> 2U) & 1U}.as<double>();
    middle[static_cast<int>(edge / 8)] = 0.5;
    return middle;
}

/// The surface's outline on the cube's faces, as the edge that follows each edge which it crosses.
std::map<unsigned int, unsigned int> outlineOfCase(unsigned int inside) {
    std::map<unsigned int, unsigned int> next;
    for (unsigned int face = 0; face < 6; ++face) {
        const unsigned int axis = face / 2;
        const unsigned int side = face % 2;
        const unsigned int base = side << axis;
        const unsigned int first = 1U << ((axis + 2 - side) % 3);
        const unsigned int second = 1U << ((axis + 1 + side) % 3);
        // The face's corners run anticlockwise as seen from outside the cube.
        const std::array ring{base, base | first, base | first | second, base | second};
        const auto isInside = [&](unsigned int step) { return ((inside >> ring.at(step % 4)) & 1U) != 0; };
        const auto edgeAfter = [&](unsigned int step) {
            return cubeEdgeBetween(ring.at(step % 4), ring.at((step + 1) % 4));
        };
        for (unsigned int entry = 0; entry < 4; ++entry) {
            if (isInside(entry) || !isInside(entry + 1)) continue;
            unsigned int exit = entry + 1;
            while (isInside(exit + 1)) ++exit;
            next[edgeAfter(entry)] = edgeAfter(exit);
        }
    }
    return next;
}

/// How far a line between two edges strays from the surface that trilinear interpolation gives. A line in a
/// face is ruled out, since the cube beyond that face could draw the same one.
double costOfDiagonal(unsigned int inside, unsigned int one, unsigned int other) {
    const Real3 middle = (middleOfCubeEdge(one) + middleOfCubeEdge(other)) / 2;
    for (int axis = 0; axis < 3; ++axis)
        if (middle[axis] == 0 || middle[axis] == 1) return HUGE_VAL;
    double value = 0;
    for (unsigned int corner = 0; corner < 8; ++corner) {
        double weight = (inside >> corner) & 1U;
        for (int axis = 0; axis < 3; ++axis)
            weight *= ((corner >> axis) & 1U) != 0 ? middle[axis] : 1 - middle[axis];
        value += weight;
    }
    // Ties fall in the same way for a case and its complement, so that two labels agree on their interface.
    return std::abs(value - 0.5) + (1e-6 * std::sqrt((24 * std::min(one, other)) + std::max(one, other)));
}

struct LoopTriangles {
    double cost = 0;
    std::vector<unsigned int> edges;
};

/// The cheapest triangles that fill a loop of edges.
LoopTriangles trianglesOfLoop(unsigned int inside, std::span<const unsigned int> loop) {
    if (loop.size() < 3) return {};
    LoopTriangles best{HUGE_VAL};
    for (std::size_t apex = 1; apex + 1 < loop.size(); ++apex) {
        LoopTriangles own{0, {loop.front(), loop[apex], loop.back()}};
        for (const std::span<const unsigned int> rest : {loop.first(apex + 1), loop.subspan(apex)}) {
            if (rest.size() < 3) continue;
            const LoopTriangles filled = trianglesOfLoop(inside, rest);
            own.cost += filled.cost + costOfDiagonal(inside, rest.front(), rest.back());
            own.edges.insert(own.edges.end(), filled.edges.begin(), filled.edges.end());
        }
        if (own.cost < best.cost) best = std::move(own);
    }
    return best;
}

CubeCase cubeCaseOf(unsigned int inside) {
    CubeCase result;
    std::size_t count = 0;
    for (std::map<unsigned int, unsigned int> next = outlineOfCase(inside); !next.empty();) {
        std::vector<unsigned int> loop;
        for (unsigned int edge = next.begin()->first; next.contains(edge); edge = next.extract(edge).mapped())
            loop.push_back(edge);
        for (const unsigned int edge : trianglesOfLoop(inside, loop).edges)
            result.edges.at(count++) = static_cast<std::uint8_t>(edge);
    }
    result.triangles = static_cast<std::uint8_t>(count / 3);
    return result;
}

}  // namespace

const std::vector<CubeCase>& cubeCases() {
    static const std::vector<CubeCase> cases = [] {
        std::vector<CubeCase> all(256);
        for (unsigned int inside = 0; inside < all.size(); ++inside) all[inside] = cubeCaseOf(inside);
        return all;
    }();
    return cases;
}

}  // namespace texelscope
