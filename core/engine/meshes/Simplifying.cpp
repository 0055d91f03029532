#include "core/engine/meshes/Simplifying.h"

#include "core/data/geometry/Affine.h"

#include <numeric>
#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

// The method is Lindstrom and Turk's memoryless simplification (1998), in rounds that each collapse many
// edges.

namespace texelscope {
namespace {

/// The merging of two neighbours into one vertex.
struct EdgeCollapse {
    bool operator<(const EdgeCollapse& other) const {
        return std::tie(cost, kept) < std::tie(other.cost, other.kept);
    }

    double cost = HUGE_VAL;
    std::uint32_t kept = 0;
    std::uint32_t dropped = 0;
    MeshVertex position;
};

/// The triangles that a collapse stretches: those at one end of the edge, but not at both.
struct CollapseRing {
    static constexpr std::size_t most = 32;

    std::span<const FanEdge> edges() const { return std::span(all).first(count); }

    std::array<FanEdge, most> all{};
    std::size_t count = 0;
    /// How many of the triangles, which come first, are at the vertex that is kept.
    std::size_t ofKept = 0;
};

/// One round of collapses, in which each vertex takes part at most once.
class CollapseRound {
public:
    CollapseRound(MeshSurface& surface, double leastCosine)
        : m_surface(&surface), m_leastCosine(leastCosine), m_fans(surface),
          m_successors(surface.vertices.size()), m_isSpent(surface.vertices.size()) {
        std::iota(m_successors.begin(), m_successors.end(), 0);
    }

    /// Makes at most so many collapses, from the cheaper half, and returns how many it has made.
    std::size_t run(std::size_t most, const std::function<void()>& check) {
        const std::vector<EdgeCollapse> candidates = sortedCandidates(check);
        if (candidates.empty()) return 0;
        const std::size_t middle = candidates.size() / 2;
        std::size_t made = 0;
        for (std::size_t index = 0; index <= middle && made < most; ++index) {
            if (index % 4096 == 0) check();
            const EdgeCollapse& planned = candidates[index];
            if (m_isSpent[planned.kept] || m_isSpent[planned.dropped]) continue;
            // Collapses nearby may have changed this one.
            const std::optional<EdgeCollapse> collapse =
                collapseOf(planned.kept, planned.dropped, 4 * candidates[middle].cost);
            if (!collapse) continue;
            m_surface->vertices[collapse->kept] = collapse->position;
            m_successors[collapse->dropped] = collapse->kept;
            m_isSpent[collapse->kept] = m_isSpent[collapse->dropped] = true;
            ++made;
        }
        compact();
        return made;
    }

private:
    /// Each vertex's cheapest collapse with a later neighbour.
    std::vector<EdgeCollapse> sortedCandidates(const std::function<void()>& check) const {
        std::vector<EdgeCollapse> best(m_successors.size());
        tbb::parallel_for(tbb::blocked_range<std::uint32_t>(0, best.size(), 1024), [&](const auto& range) {
            check();
            for (std::uint32_t vertex = range.begin(); vertex < range.end(); ++vertex)
                for (const FanEdge& edge : m_fans.around(vertex))
                    if (edge.next > vertex)
                        best[vertex] =
                            collapseOf(vertex, edge.next, best[vertex].cost).value_or(best[vertex]);
        });
        std::erase_if(best, [](const EdgeCollapse& collapse) { return std::isinf(collapse.cost); });
        tbb::parallel_sort(best.begin(), best.end());
        return best;
    }

    /// Calls `visit` with each triangle that is still at a vertex which has taken part in no collapse.
    template <class Visitor>
    void forEachTriangle(std::uint32_t vertex, const Visitor& visit) const {
        for (const auto& [next, last] : m_fans.around(vertex))
            if (m_successors[next] != m_successors[last])
                visit(FanEdge{m_successors[next], m_successors[last]});
    }

    /// The collapse of an edge, if it is allowed and costs at most `limit`. The merged vertex keeps the
    /// enclosed volume, and among such positions has the least squares of the volumes that the triangles
    /// sweep.
    std::optional<EdgeCollapse> collapseOf(std::uint32_t kept, std::uint32_t dropped, double limit) const {
        const std::span<const MeshVertex> vertices = m_surface->vertices;
        const Real3 middle = (vertices[kept].as<double>() + vertices[dropped].as<double>()) / 2;
        const Real3 half = vertices[kept].as<double>() - middle;
        CollapseRing ring;
        // A triangle sweeps the volume normal · position - offset. These are sums over the triangles.
        Transform products = Transform::scaling({});
        Real3 normals;
        double offsets = 0;
        double squares = 0;
        for (const std::uint32_t end : {kept, dropped}) {
            const Real3 apex = end == kept ? half : half * -1;
            ring.ofKept = ring.count;
            forEachTriangle(end, [&](const FanEdge& edge) {
                const auto isOnEdge = [&](std::uint32_t other) {
                    return edge.next == other || edge.last == other;
                };
                if (isOnEdge(kept)) return;
                if (!isOnEdge(dropped)) ring.all.at(std::min(ring.count++, CollapseRing::most - 1)) = edge;
                const Real3 normal = (vertices[edge.next].as<double>() - middle - apex)
                                         .cross(vertices[edge.last].as<double>() - middle - apex);
                const double offset = normal.dot(apex);
                for (int axis = 0; axis < 3; ++axis)
                    products.axes[axis] = products.axes[axis] + (normal * normal[axis]);
                products.origin = products.origin + (normal * offset);
                normals = normals + normal;
                offsets += offset;
                squares += offset * offset;
            });
        }
        if (ring.count < 3 || ring.count > CollapseRing::most) return std::nullopt;

        const Real3 place = bestPlace(products, normals, offsets);
        // The last term makes short edges go first where the surface is flat.
        const double span = 4 * half.dot(half);
        const double cost =
            std::max(place.dot(products.step(place)) - (2 * place.dot(products.origin)) + squares, 0.0) +
            (1e-4 * span * span * span);
        const EdgeCollapse collapse{cost, kept, dropped, (middle + place).as<float>()};
        const bool isAllowed = cost <= limit && place.dot(place) <= 4 * span && keepsTopology(ring) &&
                               keepsFacing(ring, collapse, normals);
        return isAllowed ? std::optional(collapse) : std::nullopt;
    }

    /// Minimises the quadric of `products` on the plane where normals · place = offsets.
    static Real3 bestPlace(Transform products, const Real3& normals, double offsets) {
        // A slight pull towards the middle of the edge settles the directions in which the surface is flat.
        const double trace = products.axes.x.x + products.axes.y.y + products.axes.z.z;
        for (int axis = 0; axis < 3; ++axis) products.axes[axis][axis] += 1e-4 * trace;
        const Transform inverse = products.inverted();
        const Real3 unbound = inverse.step(products.origin);
        const Real3 along = inverse.step(normals);
        return unbound + (along * ((offsets - normals.dot(unbound)) / normals.dot(along)));
    }

    /// The link condition: the ring must meet each of its vertices once, or the surface would be pinched.
    static bool keepsTopology(const CollapseRing& ring) {
        return std::ranges::none_of(ring.edges().first(ring.ofKept), [&](const FanEdge& edge) {
            return std::ranges::count(ring.edges().subspan(ring.ofKept), edge.next, &FanEdge::next) > 0;
        });
    }

    /// Whether no triangle would turn over or lose its area. One that leans far from its neighbours' mean
    /// normal may lean no further, or many small turns would fold it.
    bool keepsFacing(const CollapseRing& ring, const EdgeCollapse& collapse, const Real3& normals) const {
        const auto unit = [](const Real3& vector) { return vector / std::sqrt(vector.dot(vector)); };
        const Real3 mean = unit(normals);
        const std::span<const MeshVertex> vertices = m_surface->vertices;
        for (std::size_t index = 0; index < ring.count; ++index) {
            const Real3 next = vertices[ring.all.at(index).next].as<double>();
            const Real3 base = vertices[ring.all.at(index).last].as<double>() - next;
            const Real3 old = vertices[index < ring.ofKept ? collapse.kept : collapse.dropped].as<double>();
            const Real3 before = base.cross(old - next);
            const Real3 after = base.cross(collapse.position.as<double>() - next);
            if (1e4 * after.dot(after) <= before.dot(before)) return false;
            const Real3 facing = unit(after);
            const Real3 faced = unit(before);
            if (facing.dot(faced) < 0.25 || facing.dot(mean) < std::min(m_leastCosine, faced.dot(mean)))
                return false;
        }
        return true;
    }

    /// Takes out the vertices and triangles that have gone.
    void compact() {
        auto& [label, vertices, triangles] = *m_surface;
        std::vector<std::uint32_t> numbers(vertices.size());
        std::uint32_t count = 0;
        for (std::uint32_t vertex = 0; vertex < vertices.size(); ++vertex) {
            // A successor is an earlier vertex, so it has its number already.
            const bool stays = m_successors[vertex] == vertex;
            numbers[vertex] = stays ? count++ : numbers[m_successors[vertex]];
            if (stays) vertices[numbers[vertex]] = vertices[vertex];
        }
        vertices = vertices.first(count);
        std::size_t left = 0;
        for (const MeshTriangle& old : triangles)
            if (const MeshTriangle own{numbers[old.x], numbers[old.y], numbers[old.z]};
                own.x != own.y && own.y != own.z && own.z != own.x)
                triangles[left++] = own;
        triangles = triangles.first(left);
    }

    MeshSurface* m_surface;
    /// The cosine of the largest angle between a triangle's normal and the mean normal around it.
    double m_leastCosine;
    VertexFans m_fans;
    /// The vertex that each has been merged into, or else itself.
    std::vector<std::uint32_t> m_successors;
    std::vector<bool> m_isSpent;
};

}  // namespace

void simplifySurface(MeshSurface& surface, double fraction, const SurfaceProgress& progress) {
    const std::size_t before = surface.triangles.size();
    const auto wanted = static_cast<std::size_t>(fraction * static_cast<double>(before));
    // Only a surface that is too rough to reach its target without creases gets any.
    for (const double leastCosine : {0.4, -1.0})
        while (surface.triangles.size() > wanted) {
            const std::size_t excess = surface.triangles.size() - wanted;
            const double done = 1 - (static_cast<double>(excess) / static_cast<double>(before - wanted));
            // A collapse takes two triangles away.
            const std::size_t made =
                CollapseRound(surface, leastCosine).run((excess + 1) / 2, [&] { progress(done); });
            if (made <= surface.triangles.size() / 4096) break;
        }
}

}  // namespace texelscope
