#pragma once

#include "core/data/Mesh.h"

#include <functional>

namespace texelscope {

/// The other two corners of a triangle at a vertex, in anticlockwise order.
struct FanEdge {
    std::uint32_t next;
    std::uint32_t last;
};

/// The triangles around each vertex of a surface, in no particular order. Since the surface is a closed
/// manifold, each neighbour of a vertex is the `next` of exactly one of them.
class VertexFans {
public:
    explicit VertexFans(const MeshSurface& surface);

    std::span<const FanEdge> around(std::uint32_t vertex) const {
        return std::span(m_edges).subspan(m_starts[vertex], m_starts[vertex + 1] - m_starts[vertex]);
    }

private:
    std::vector<std::uint32_t> m_starts;
    std::vector<FanEdge> m_edges;
};

/// Takes the fraction of the work on a surface that is done. It throws to cancel the work.
using SurfaceProgress = std::function<void(double)>;

}  // namespace texelscope
