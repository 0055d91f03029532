#pragma once

#include "core/backend/meshes/CubeCases.h"
#include "core/backend/meshes/Cubes.h"
#include "core/base/Stopwatch.h"

// Marching cubes for an executor. A cube owns the vertices on the three edges that start at its first corner.
// Each such edge has two slots, for the object at its low end and for that at its high end, since two labels
// that touch each need a vertex of their own. Vertices are numbered by their cubes, and then by their slots.

namespace texelscope {

/// The slots that an object fills, by the corners that it has.
ON_EXECUTOR inline std::uint32_t vertexSlotsOf(std::uint32_t corners) {
    std::uint32_t slots = 0;
    UNROLL for (unsigned int axis = 0; axis < 3; ++axis) {
        const std::uint32_t high = (corners >> (1U << axis)) & 1U;
        slots |= (high ^ (corners & 1U)) << ((2 * axis) + high);
    }
    return slots;
}

/// The crossed cubes, by their ranks, and where their vertices and triangles go.
struct CubeList {
    ON_EXECUTOR std::uint32_t vertexAt(std::uint32_t rank, unsigned int slot) const {
        return firstVertices[rank] + countOfBits(slots[rank] & ((1U << slot) - 1));
    }

    RankedMask crossed;
    const Place* places = nullptr;
    const CubeCase* cases = nullptr;
    std::uint8_t* slots = nullptr;
    std::uint32_t* firstVertices = nullptr;
    std::uint32_t* firstTriangles = nullptr;
};

/// Writes the vertices and triangles of a crossed cube.
template <class Executor>
struct CubeWriter {
    ON_EXECUTOR void operator()(std::uint32_t rank) const {
        const Place cube = list.places[rank];
        MeshTriangle* triangle = triangles + list.firstTriangles[rank];
        cubes.forEachObject(cube, [&](std::uint32_t corners, std::uint64_t label) {
            forEachBit(vertexSlotsOf(corners), [&](int slot) {
                const std::uint32_t vertex = list.vertexAt(rank, slot);
                vertices[vertex] = positionOf(cubes.texelAt(cube), slot, list.slots[rank]);
                if (cubes.hasLabels) labels[vertex] = label;
            });
            const CubeCase& own = list.cases[corners];
            for (int first = 0; first < 3 * own.triangles; first += 3)
                *triangle++ = {vertexOn(cube, corners, own.edges[first]),
                               vertexOn(cube, corners, own.edges[first + (isMirrored ? 2 : 1)]),
                               vertexOn(cube, corners, own.edges[first + (isMirrored ? 1 : 2)])};
        });
    }

    ON_EXECUTOR std::uint32_t vertexOn(Place cube, std::uint32_t corners, unsigned int edge) const {
        const unsigned int slot = (2 * (edge / 8)) + (((corners >> (edge % 8)) & 1U) ^ 1U);
        return firstVertex + list.vertexAt(list.crossed.rankOf(cubes.cubeAt(cube, edge % 8)), slot);
    }

    /// How far along an edge the values reach the level. It is halfway unless both ends have finite values.
    ON_EXECUTOR double crossingOf(const Int3& low, const Int3& step) const {
        const Int3 high = low + step;
        if (low.dot(step) < 0 || high.dot(step) >= cubes.inside.size.dot(step)) return 0.5;
        // The difference of two halves cannot overflow.
        const double first = cubes.labelAt.valueAt(low) / 2;
        const double rise = (cubes.labelAt.valueAt(high) / 2) - first;
        return std::isfinite(rise) && rise != 0 ? ((level / 2) - first) / rise : 0.5;
    }

    ON_EXECUTOR MeshVertex positionOf(const Int3& low, int slot, std::uint32_t slots) const {
        const int axis = slot / 2;
        const Int3 step{axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0};
        const double least = clearance[axis];
        double fraction = 0.5;
        if (interpolates)
            fraction = std::fmin(std::fmax(crossingOf(low, step), least), 1 - least);
        else if (((slots >> (2 * axis)) & 3U) == 3)
            fraction += slot % 2 == 0 ? -least : least;
        const auto along = [&](const double* own, int moves) {
            return own[0] + (moves * fraction * (own[1] - own[0]));
        };
        return toMesh({along(centres.x + low.x, step.x), along(centres.y + low.y, step.y),
                       along(centres.z + low.z, step.z)})
            .template as<float>();
    }

    Cubes<Executor> cubes;
    CubeList list;
    bool interpolates = false;
    double level = 0;
    /// The position of the slab's first texel in each list of MeshPlacement.
    Vector3<const double*> centres;
    Transform toMesh;
    Real3 clearance;
    bool isMirrored = false;
    std::uint32_t firstVertex = 0;
    MeshVertex* vertices = nullptr;
    MeshTriangle* triangles = nullptr;
    std::uint64_t* labels = nullptr;
};

/// Lists the crossed cubes, and counts their vertices and triangles. The counts have yet to be summed.
template <class Executor>
Owned<CubeList> countedCubesOf(Executor& executor, const Cubes<Executor>& cubes,
                               const Owned<RankedMask>& crossed) {
    const std::uint32_t count = crossed.view.count;
    Owned<CubeList> result{{crossed.view}, crossed.arrays};
    result.view.places = result.keep(placesOf(executor, crossed.view));
    result.view.cases = result.keep(executor.uploaded(cubeCases()));
    result.view.slots = result.keep(executor.template allocate<std::uint8_t>(count));
    result.view.firstVertices = result.keep(executor.template allocate<std::uint32_t>(count));
    result.view.firstTriangles = result.keep(executor.template allocate<std::uint32_t>(count));
    const CubeList list = result.view;
    executor.forEach("counting triangles", count, [=] ON_EXECUTOR(std::uint32_t rank) {
        std::uint32_t slots = 0;
        std::uint32_t triangles = 0;
        cubes.forEachObject(list.places[rank], [&](std::uint32_t corners, std::uint64_t) {
            slots |= vertexSlotsOf(corners);
            triangles += list.cases[corners].triangles;
        });
        list.slots[rank] = static_cast<std::uint8_t>(slots);
        list.firstVertices[rank] = countOfBits(slots);
        list.firstTriangles[rank] = triangles;
    });
    return result;
}

/// An array that steps fill for the host. An executor on the host writes it in place.
template <class Executor, class T>
class HostResult {
public:
    HostResult(Executor& executor, std::int64_t count)
        : m_executor(&executor), m_bytes(count * std::int64_t{sizeof(T)}),
          m_host(std::max<std::int64_t>(m_bytes, 1)) {
        if constexpr (!Executor::isOnHost) m_scratch = executor.template allocate<T>(count);
    }

    T* target() const { return Executor::isOnHost ? reinterpret_cast<T*>(m_host.data()) : m_scratch.get(); }
    HostBuffer finished() const {
        const HostBuffer filled = m_host.part(0, m_bytes);
        if constexpr (!Executor::isOnHost) m_executor->download(m_scratch.get(), filled.bytes());
        return filled;
    }

private:
    Executor* m_executor;
    std::int64_t m_bytes;
    HostBuffer m_host;
    Scratch<T> m_scratch;
};

/// Runs a writer, which lacks only the places of its results, on the first so many crossed cubes.
template <class Executor>
MeshPiece writtenPieceOf(Executor& executor, const MeshSlab& slab, CubeWriter<Executor> writer,
                         std::uint32_t ownCubes, const Stopwatch& stopwatch) {
    const CubeList& list = writer.list;
    MeshPiece piece{.vertexCount = executor.scan(list.firstVertices, list.crossed.count),
                    .triangleCount = executor.scan(list.firstTriangles, ownCubes)};
    if (ownCubes < list.crossed.count) piece.vertexCount = executor.fetched(list.firstVertices + ownCubes);
    const std::int64_t labelCount = writer.cubes.hasLabels ? piece.vertexCount : 0;
    piece.booking =
        slab.book((12 * (std::int64_t{piece.vertexCount} + piece.triangleCount)) + (8 * labelCount));
    const HostResult<Executor, MeshVertex> vertices(executor, piece.vertexCount);
    const HostResult<Executor, MeshTriangle> triangles(executor, piece.triangleCount);
    const HostResult<Executor, std::uint64_t> labels(executor, labelCount);
    writer.vertices = vertices.target();
    writer.triangles = triangles.target();
    writer.labels = labels.target();
    executor.forEach("writing triangles", ownCubes, writer);
    if constexpr (!Executor::isOnHost) executor.wait();
    piece.milliseconds = stopwatch.milliseconds();
    piece.vertices = vertices.finished();
    piece.triangles = triangles.finished();
    piece.labels = labels.finished();
    return piece;
}

template <class Executor>
MeshPiece marchCubes(Executor& executor, const MeshSlab& slab) {
    const Stopwatch stopwatch;
    const bool interpolates = slab.enclosed == Enclosed::Higher || slab.enclosed == Enclosed::Lower;
    ChannelOperand planes = slab.planes;
    std::optional<double> floor;
    if (interpolates) {
        const double sign = slab.enclosed == Enclosed::Lower ? -1 : 1;
        planes.image.rescale = {sign * planes.image.rescale.slope, sign * planes.image.rescale.intercept};
        floor = sign * slab.level;
    } else if (slab.enclosed == Enclosed::Mask && isFloat(planes.shape().type)) {
        floor = 0;  // NaN is no part of a mask.
    }
    const Owned<BitMask> inside = maskOf(executor, planes, floor);
    const Cubes<Executor> cubes{inside.view, {executor, planes}, slab.enclosed == Enclosed::Labels};
    if (cubes.hasLabels && !cubes.labelAt.holdsIntegers) requireWholeLabels(executor, cubes);

    // The next slab's first layer is counted too, for the numbers of its vertices.
    const auto endLayer = static_cast<std::uint32_t>(slab.endLayer - slab.firstPlane);
    const Owned<RankedMask> crossed =
        crossedCubesOf(executor, cubes, static_cast<std::uint32_t>(slab.firstLayer - slab.firstPlane),
                       std::min<std::uint32_t>(endLayer, inside.view.size.z) + 1);
    const std::uint32_t ownCubes =
        executor.fetched(crossed.view.ranks + (std::size_t{endLayer} * inside.view.planeWords));
    if (ownCubes == 0) return {};
    Owned<CubeList> list = countedCubesOf(executor, cubes, crossed);

    const MeshPlacement& placement = *slab.placement;
    const auto centresAlong = [&](int axis) {
        return list.keep(executor.uploaded(placement.centres.at(axis))) + 1;
    };
    const auto& [x, y, z] = placement.toMesh.axes;
    return writtenPieceOf(executor, slab,
                          {.cubes = cubes,
                           .list = list.view,
                           .interpolates = interpolates,
                           .level = floor.value_or(0),
                           .centres = {centresAlong(0), centresAlong(1), centresAlong(2) + slab.firstPlane},
                           .toMesh = placement.toMesh,
                           .clearance = placement.clearance,
                           .isMirrored = x.cross(y).dot(z) < 0,
                           .firstVertex = slab.firstVertex},
                          ownCubes, stopwatch);
}

}  // namespace texelscope
