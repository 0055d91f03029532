#pragma once

#include "core/base/Vector3.h"
#include "core/data/Number.h"

#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace texelscope {

using MeshVertex = Vector3<float>;
/// The indices of three vertices, which run anticlockwise as seen from outside.
using MeshTriangle = Vector3<std::uint32_t>;

/// A closed, oriented manifold, which may have several shells. Its Mesh owns the memory.
struct MeshSurface {
    /// The volume that the surface encloses.
    double volume() const;
    double area() const;
    /// The unit normal at each vertex, in which its triangles count by their areas.
    std::vector<MeshVertex> normals() const;

    /// The label that the surface encloses. An isosurface has none.
    std::optional<Number> label;
    std::span<MeshVertex> vertices;
    std::span<MeshTriangle> triangles;
};

/// Surfaces in world units. No two vertices have the same position.
struct Mesh {
    std::int64_t vertexCount() const;
    std::int64_t triangleCount() const;
    std::int64_t bytes() const { return 12 * (vertexCount() + triangleCount()); }

    std::vector<MeshSurface> surfaces;
    /// The world position that vertices count from. It is zero unless floats are too coarse for that.
    Real3 origin;
    std::string unit;
    /// Whether the world's axes point to a patient's left, posterior and superior.
    bool oriented = false;
    /// The memory that the surfaces point into, and its bookings.
    std::vector<std::shared_ptr<void>> memory;
};

}  // namespace texelscope
