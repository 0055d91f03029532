#include "core/engine/meshes/Fairing.h"

#include "core/kernels/Coding.h"
#include "core/kernels/Scrambled.h"

#include <bit>
#include <tbb/parallel_for.h>

namespace texelscope {
namespace {

/// How a vertex would move in plain Laplacian smoothing.
struct VertexMove {
    MeshVertex step;
    MeshVertex normal;
    /// The area that the vertex stands for, and the volume that its step would add.
    double area = 0;
    double volume = 0;
};

VertexMove moveOf(std::span<const MeshVertex> vertices, std::span<const FanEdge> fan, const Real3& own) {
    Real3 towards;
    Real3 gradient;
    for (const auto& [next, last] : fan) {
        const Real3 spoke = vertices[next].as<double>() - own;
        towards = towards + spoke;
        gradient = gradient + (spoke.cross(vertices[last].as<double>() - own) / 6);
    }
    const Real3 step = towards / (2 * static_cast<double>(fan.size()));
    const double area = std::sqrt(gradient.dot(gradient));
    return {step.as<float>(), area > 0 ? (gradient / area).as<float>() : MeshVertex(), area,
            gradient.dot(step)};
}

template <class Work>
void forEachVertex(const MeshSurface& surface, const Work& work) {
    tbb::parallel_for(tbb::blocked_range<std::uint32_t>(0, surface.vertices.size(), 2048),
                      [&](const auto& range) {
                          for (std::uint32_t vertex = range.begin(); vertex < range.end(); ++vertex)
                              work(vertex);
                      });
}

}  // namespace

void smoothSurface(const MeshSurface& surface, int passes, const SurfaceProgress& progress) {
    const VertexFans fans(surface);
    const std::span<MeshVertex> vertices = surface.vertices;
    std::vector<VertexMove> moves(vertices.size());
    const auto findMoves = [&] {
        forEachVertex(surface, [&](std::uint32_t vertex) {
            moves[vertex] = moveOf(vertices, fans.around(vertex), vertices[vertex].as<double>());
        });
    };
    const double volume = surface.volume();
    for (int pass = 0; pass < passes; ++pass) {
        progress(static_cast<double>(pass) / passes);
        findMoves();
        forEachVertex(surface, [&](std::uint32_t vertex) {
            const VertexMove& own = moves[vertex];
            double area = own.area;
            double gained = own.volume;
            for (const FanEdge& edge : fans.around(vertex)) {
                area += moves[edge.next].area;
                gained += moves[edge.next].volume;
            }
            const auto back = static_cast<float>(area > 0 ? gained / area : 0);
            vertices[vertex] = vertices[vertex] + (own.step - (own.normal * back));
        });
    }

    // The passes keep the volume to first order. Newton's method finds the offset that restores the rest.
    for (int round = 0; round < 3; ++round) {
        findMoves();
        double area = 0;
        for (const VertexMove& move : moves) area += move.area;
        const auto offset = static_cast<float>((volume - surface.volume()) / area);
        forEachVertex(surface, [&](std::uint32_t vertex) {
            vertices[vertex] = vertices[vertex] + (moves[vertex].normal * offset);
        });
    }
}

void separateVertices(const Mesh& mesh) {
    std::vector<const MeshVertex*> table(std::bit_ceil(2 * static_cast<std::size_t>(mesh.vertexCount())));
    const auto claims = [&](const MeshVertex& vertex) {
        std::uint32_t hash = 0;
        // Adding 0 turns -0 into 0.
        for (int axis = 0; axis < 3; ++axis)
            hash = scrambled(hash + sameBits<std::uint32_t>(vertex[axis] + 0.0F));
        for (std::size_t slot = hash;; ++slot) {
            const MeshVertex*& held = table[slot & (table.size() - 1)];
            if (held == nullptr) held = &vertex;
            if (held == &vertex || *held == vertex) return held == &vertex;
        }
    };
    for (const MeshSurface& surface : mesh.surfaces)
        for (MeshVertex& vertex : surface.vertices)
            while (!claims(vertex)) vertex.x = std::nextafter(vertex.x, INFINITY);
}

}  // namespace texelscope
