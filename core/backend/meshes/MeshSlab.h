#pragma once

#include "core/backend/Ledger.h"
#include "core/backend/ObjectBackend.h"
#include "core/data/Mesh.h"
#include "core/data/geometry/Affine.h"

// A cube has eight texels' centres as its corners. Cubes also reach one texel beyond each side of the volume,
// where everything is outside, so that the surfaces are capped there. Layer z has the cubes between the
// planes z - 1 and z, so a volume has one layer more than it has planes.

namespace texelscope {

/// What the surfaces of a mesh enclose: the values above a level or below it, a mask, or each label.
enum class Enclosed : std::uint8_t { Higher, Lower, Mask, Labels };

/// The most texels of a slab, for which counts of vertices and triangles still have 32 bits.
inline constexpr std::int64_t mostSlabTexels = std::int64_t{1} << 28;

/// Where a volume's vertices go.
struct MeshPlacement {
    /// The position of each texel's centre along each axis, with one more texel at both ends.
    std::array<std::vector<double>, 3> centres;
    /// Takes those positions to a mesh's coordinates.
    Transform toMesh;
    /// The fraction of an edge along each axis that keeps two vertices apart once they are floats.
    Real3 clearance;
};

/// Some layers of cubes of a volume, to be turned into triangles.
struct MeshSlab {
    /// The planes of a volume of this size that some layers read. There are at least two.
    static Region planesFor(const Index3& size, std::int64_t firstLayer, std::int64_t endLayer) {
        return {{0, 0, std::clamp<std::int64_t>(firstLayer - 1, 0, size.z - 2)},
                {size.x, size.y, std::min(endLayer + 1, size.z)}};
    }

    /// The planes that `planesFor` names, and the index of the first.
    ChannelOperand planes;
    std::int64_t firstPlane = 0;
    std::int64_t firstLayer = 0;
    std::int64_t endLayer = 0;
    Enclosed enclosed = Enclosed::Higher;
    double level = 0;
    const MeshPlacement* placement = nullptr;
    /// How many vertices the earlier layers have.
    std::uint32_t firstVertex = 0;
    /// Books the host memory of the result.
    std::function<Booking(std::int64_t bytes)> book;
};

/// A slab's part of a mesh. The pieces of all slabs, one after another, are the same however the volume is
/// cut, since triangles refer to the first vertices of the next piece by the numbers that those will have.
struct MeshPiece {
    Booking booking;
    std::uint32_t vertexCount = 0;
    std::uint32_t triangleCount = 0;
    HostBuffer vertices;
    HostBuffer triangles;
    /// The bits of each vertex's label as a 64-bit integer, if labels are enclosed.
    HostBuffer labels;
    /// The time until the piece was complete in the back end's memory.
    double milliseconds = 0;
};

/// Values that were taken for labels, and are not all whole numbers.
class FractionalLabels : public BadData {
public:
    FractionalLabels()
        : BadData("the values are not all whole numbers, so they are no labels. Give the value of an "
                  "isosurface.") {}
};

}  // namespace texelscope
