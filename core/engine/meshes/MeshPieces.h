#pragma once

#include "core/backend/meshes/MeshSlab.h"

namespace texelscope {

/// Books host memory for the work on a mesh that already takes `held` bytes. Throws BeyondBudget if the two
/// cannot fit together, whatever else is freed.
Booking bookForMesh(Ledger& ledger, std::int64_t bytes, std::int64_t held);

/// Gathers the pieces of a volume's slabs, in their order, and joins them into a mesh. Joining frees them.
class MeshPieces {
public:
    explicit MeshPieces(Ledger& ledger) : m_ledger(&ledger) {}

    /// Books the memory of the next piece.
    Booking book(std::int64_t bytes) const { return bookForMesh(*m_ledger, bytes, m_bytes); }
    /// Throws BadData once there are more vertices or triangles than a mesh may have.
    void add(MeshPiece piece);
    std::uint32_t vertexCount() const { return static_cast<std::uint32_t>(m_vertices); }

    /// All the pieces as one surface.
    Mesh joined();
    /// A surface for each label, in their order.
    Mesh joinedByLabel(bool areUnsigned, const Task& task);

private:
    Ledger* m_ledger;
    std::vector<MeshPiece> m_pieces;
    std::int64_t m_vertices = 0;
    std::int64_t m_triangles = 0;
    std::int64_t m_bytes = 0;
};

}  // namespace texelscope
