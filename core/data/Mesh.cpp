#include "core/data/Mesh.h"

#include <cmath>

namespace texelscope {
namespace {

/// A triangle's normal, whose length is twice its area.
Real3 areaNormalOf(const MeshTriangle& triangle, std::span<const MeshVertex> vertices) {
    const Real3 first = vertices[triangle.x].as<double>();
    return (vertices[triangle.y].as<double>() - first).cross(vertices[triangle.z].as<double>() - first);
}

}  // namespace

double MeshSurface::volume() const {
    double sum = 0;
    for (const MeshTriangle& triangle : triangles)
        sum += areaNormalOf(triangle, vertices)
                   .dot(vertices[triangle.x].as<double>() - vertices.front().as<double>());
    return sum / 6;
}

double MeshSurface::area() const {
    double sum = 0;
    for (const MeshTriangle& triangle : triangles) {
        const Real3 normal = areaNormalOf(triangle, vertices);
        sum += std::sqrt(normal.dot(normal));
    }
    return sum / 2;
}

std::vector<MeshVertex> MeshSurface::normals() const {
    std::vector<MeshVertex> sums(vertices.size());
    for (const MeshTriangle& triangle : triangles) {
        const MeshVertex normal = areaNormalOf(triangle, vertices).as<float>();
        for (int corner = 0; corner < 3; ++corner) sums[triangle[corner]] = sums[triangle[corner]] + normal;
    }
    for (MeshVertex& sum : sums) {
        const Real3 exact = sum.as<double>();
        const double length = std::sqrt(exact.dot(exact));
        sum = std::isnormal(length) ? (exact / length).as<float>() : MeshVertex{0, 0, 1};
    }
    return sums;
}

std::int64_t Mesh::vertexCount() const {
    std::int64_t count = 0;
    for (const MeshSurface& surface : surfaces) count += std::ssize(surface.vertices);
    return count;
}

std::int64_t Mesh::triangleCount() const {
    std::int64_t count = 0;
    for (const MeshSurface& surface : surfaces) count += std::ssize(surface.triangles);
    return count;
}

}  // namespace texelscope
