#include "core/engine/meshes/VertexFans.h"

#include <numeric>

namespace texelscope {

VertexFans::VertexFans(const MeshSurface& surface)
    : m_starts(surface.vertices.size() + 1), m_edges(3 * surface.triangles.size()) {
    for (const MeshTriangle& triangle : surface.triangles)
        for (int corner = 0; corner < 3; ++corner) ++m_starts[triangle[corner]];
    // Each fan is filled from its end, which leaves its start in the list.
    std::partial_sum(m_starts.begin(), m_starts.end(), m_starts.begin());
    for (const auto& [a, b, c] : surface.triangles) {
        m_edges[--m_starts[a]] = {b, c};
        m_edges[--m_starts[b]] = {c, a};
        m_edges[--m_starts[c]] = {a, b};
    }
}

}  // namespace texelscope
