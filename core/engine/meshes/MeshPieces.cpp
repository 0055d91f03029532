#include "core/engine/meshes/MeshPieces.h"

#include "core/base/Text.h"

#include <fmt/format.h>
#include <numeric>
#include <unordered_map>

namespace texelscope {
namespace {

template <class T>
std::span<T> itemsIn(const HostBuffer& buffer) {
    return {reinterpret_cast<T*>(buffer.data()), buffer.bytes().size() / sizeof(T)};
}

/// Makes a mesh the owner of a buffer, and gives the items in that.
template <class T>
std::span<T> keptBy(Mesh& mesh, const HostBuffer& buffer) {
    mesh.memory.push_back(std::make_shared<HostBuffer>(buffer));
    return itemsIn<T>(buffer);
}

/// One array of all the pieces. Each part is freed as it is copied, so their bookings serve for the whole.
HostBuffer concatenated(std::span<MeshPiece> pieces, HostBuffer MeshPiece::* array, std::int64_t bytes) {
    if (pieces.size() == 1) return pieces.front().*array;
    const HostBuffer whole(bytes);
    std::byte* next = whole.data();
    for (MeshPiece& piece : pieces)
        next = std::ranges::copy(std::exchange(piece.*array, {}).bytes(), next).out;
    return whole;
}

/// A label's part of a mesh, while its vertices and triangles are counted and then filled in.
struct LabelShare {
    std::uint64_t label = 0;
    std::uint32_t vertices = 0;
    std::uint32_t triangles = 0;
    MeshSurface* surface = nullptr;
};

/// Which share a vertex belongs to, and its number within that.
struct VertexOwner {
    std::uint32_t share;
    std::uint32_t number;
};

std::vector<LabelShare> sharesOf(std::span<const MeshPiece> pieces, std::span<VertexOwner> owners,
                                 const Task& task) {
    std::vector<LabelShare> shares;
    std::unordered_map<std::uint64_t, std::uint32_t> indices;
    auto owner = owners.begin();
    std::uint32_t current = 0;
    for (const MeshPiece& piece : pieces)
        for (const std::uint64_t label : itemsIn<std::uint64_t>(piece.labels)) {
            if (shares.empty() || shares[current].label != label) {
                current = indices.try_emplace(label, static_cast<std::uint32_t>(shares.size())).first->second;
                if (current == shares.size()) shares.push_back({label});
                task.throwIfCancelled();
            }
            *owner++ = {current, shares[current].vertices++};
        }
    for (const MeshPiece& piece : pieces)
        for (const MeshTriangle& triangle : itemsIn<MeshTriangle>(piece.triangles))
            ++shares[owners[triangle.x].share].triangles;
    return shares;
}

}  // namespace

Booking bookForMesh(Ledger& ledger, std::int64_t bytes, std::int64_t held) {
    if (const std::int64_t budget = ledger.usage(MemoryPool::Host).budget; held + bytes > budget)
        throw BeyondBudget(
            fmt::format("The mesh needs at least {} of host memory, and the budget is {}. Blur, "
                        "crop or bin the volume, or raise the budget with --host-memory.",
                        formatBytes(held + bytes), formatBytes(budget)));
    return ledger.book({"Mesh", MemoryKind::Host, bytes});
}

void MeshPieces::add(MeshPiece piece) {
    if (!piece.booking) return;
    m_vertices += piece.vertexCount;
    m_triangles += piece.triangleCount;
    // Indices of 32 bits must reach all the corners of the triangles.
    if (constexpr std::int64_t most = 1'000'000'000; std::max(m_vertices, m_triangles) > most)
        throw BadData("the mesh would have more than a billion triangles. Blur, crop or bin the volume.");
    for (const HostBuffer& array : {piece.vertices, piece.triangles, piece.labels})
        m_bytes += std::ssize(array.bytes());
    m_pieces.push_back(std::move(piece));
}

Mesh MeshPieces::joined() {
    Mesh mesh;
    if (m_triangles == 0) return mesh;
    mesh.surfaces.push_back(
        {.vertices = keptBy<MeshVertex>(mesh, concatenated(m_pieces, &MeshPiece::vertices, 12 * m_vertices)),
         .triangles =
             keptBy<MeshTriangle>(mesh, concatenated(m_pieces, &MeshPiece::triangles, 12 * m_triangles))});
    for (const MeshPiece& piece : std::exchange(m_pieces, {})) mesh.memory.push_back(piece.booking);
    return mesh;
}

Mesh MeshPieces::joinedByLabel(bool areUnsigned, const Task& task) {
    Mesh mesh;
    if (m_triangles == 0) return mesh;
    const std::int64_t bytes = 12 * (m_vertices + m_triangles);
    const HostBuffer ownerMemory(8 * m_vertices, bookForMesh(*m_ledger, 8 * m_vertices, m_bytes + bytes));
    mesh.memory.push_back(book(bytes));
    const std::span<VertexOwner> owners = itemsIn<VertexOwner>(ownerMemory);
    std::vector<LabelShare> shares = sharesOf(m_pieces, owners, task);

    std::vector<std::uint32_t> order(shares.size());
    std::iota(order.begin(), order.end(), 0);
    const std::uint64_t flip = areUnsigned ? 0 : std::uint64_t{1} << 63U;
    std::ranges::sort(order, {}, [&](std::uint32_t index) { return shares[index].label ^ flip; });
    std::span<MeshVertex> vertices = keptBy<MeshVertex>(mesh, HostBuffer(12 * m_vertices));
    std::span<MeshTriangle> triangles = keptBy<MeshTriangle>(mesh, HostBuffer(12 * m_triangles));
    mesh.surfaces.reserve(shares.size());
    for (const std::uint32_t index : order) {
        LabelShare& share = shares[index];
        mesh.surfaces.push_back(
            {areUnsigned ? Number(share.label) : Number(static_cast<std::int64_t>(share.label)),
             vertices.first(share.vertices), triangles.first(share.triangles)});
        share.surface = &mesh.surfaces.back();
        vertices = vertices.subspan(share.vertices);
        triangles = triangles.subspan(std::exchange(share.triangles, 0));
    }

    auto owner = owners.begin();
    for (const MeshPiece& piece : std::exchange(m_pieces, {})) {
        task.throwIfCancelled();
        for (const MeshVertex& vertex : itemsIn<MeshVertex>(piece.vertices)) {
            shares[owner->share].surface->vertices[owner->number] = vertex;
            ++owner;
        }
        for (const auto& [a, b, c] : itemsIn<MeshTriangle>(piece.triangles)) {
            LabelShare& share = shares[owners[a].share];
            share.surface->triangles[share.triangles++] = {owners[a].number, owners[b].number,
                                                           owners[c].number};
        }
    }
    return mesh;
}

}  // namespace texelscope
