#include "core/engine/meshes/Extraction.h"

#include "core/base/Text.h"
#include "core/base/Timeline.h"
#include "core/data/geometry/UnevenGrid.h"
#include "core/engine/meshes/MeshPieces.h"
#include "core/engine/streaming/Streamer.h"

#include <fmt/format.h>

namespace texelscope {
namespace {

/// The fraction of a step along each axis that is four times as much as rounding to floats can move a vertex.
Real3 clearanceFor(const Transform& toMesh, const Index3& size, const Real3& crowding) {
    Real3 error;
    for (int corner = 0; corner < 8; ++corner) {
        const Real3 position = toMesh((size * Index3{corner % 2, corner / 2 % 2, corner / 4}).as<double>());
        for (int world = 0; world < 3; ++world)
            error[world] = std::max(error[world], 0x1p-24 * std::abs(position[world]));
    }
    const Transform inverse = toMesh.inverted();
    Real3 clearance;
    for (int axis = 0; axis < 3; ++axis)
        for (int world = 0; world < 3; ++world)
            clearance[axis] += 4 * crowding[axis] * std::abs(inverse.axes[world][axis]) * error[world];
    return clearance;
}

/// Places the vertices of a volume, and sets the origin that they count from.
MeshPlacement placementOf(const ImageRequest& volume, Real3& origin) {
    const Dataset& dataset = volume.described();
    const Index3 size = volume.shape().size;
    const UnevenGrid grid(dataset);
    const Geometry geometry = evenGeometry(dataset);
    const Real3 block = dataset.layout.image.size.as<double>() / size.as<double>();
    MeshPlacement placement{.toMesh =
                                Transform{geometry.direction, geometry.worldPosition({-0.5, -0.5, -0.5})} *
                                Transform::scaling(geometry.spacing * block)};
    for (int axis = 0; axis < 3; ++axis) {
        std::vector<double>& centres = placement.centres.at(axis);
        centres.resize(size[axis] + 2);
        for (std::size_t index = 0; index < centres.size(); ++index) {
            Real3 stored;
            stored[axis] = static_cast<double>(index) - 0.5;
            centres[index] = grid.even(stored, size)[axis];
        }
    }

    const auto isWithin = [&](double most) {
        placement.clearance = clearanceFor(placement.toMesh, size, grid.crowding());
        return placement.clearance.x < most && placement.clearance.y < most && placement.clearance.z < most;
    };
    if (!isWithin(1.0 / 16)) {
        origin = placement.toMesh(size.as<double>() / 2);
        placement.toMesh.origin = placement.toMesh.origin - origin;
    }
    const double reach = lengthOf(placement.toMesh.origin) + lengthOf(placement.toMesh(size.as<double>()));
    const double finest = std::min({geometry.spacing.x, geometry.spacing.y, geometry.spacing.z});
    if (!isWithin(0.25) || reach > 1e37 || finest < 1e-30)
        throw BadData("its grid is too flat, too fine or too long for the 32-bit coordinates of a mesh.");
    for (int axis = 0; axis < 3; ++axis)
        placement.clearance[axis] = std::max(placement.clearance[axis], 1.0 / 1024);
    return placement;
}

/// How many planes a slab of a volume may have. A mask pads its rows to whole words.
std::int64_t mostPlanesOf(const Index3& size) {
    return mostSlabTexels / (((size.x / 32) + 1) * 32 * (size.y + 1));
}

/// How many layers of cubes a slab gets, if the volume cannot be taken whole.
std::int64_t layersOfSlab(DeviceContext& context, const ImageShape& shape) {
    const std::int64_t most = std::min(mostPlanesOf(shape.size), longestBrickSide);
    if (most < 3)
        throw BadData(fmt::format("a mesh is made from planes of about {} million texels at most, and {} is "
                                  "too large. Crop or bin it.",
                                  mostSlabTexels / 3'000'000, formatSize(shape.size)));
    const std::int64_t planeBytes = shape.bytes() / shape.size.z;
    // A slab reads two planes more than it has layers.
    return std::clamp<std::int64_t>(context.budget().brickBytes() / planeBytes, 3, most) - 2;
}

}  // namespace

void requireMeshable(const ImageRequest& image) {
    const ImageShape shape = image.shape();
    if (shape.size.z < 2)
        throw BadData(fmt::format("a mesh needs a volume, and this is a 2D picture of {} texels.",
                                  formatSize(shape.size)));
    if (shape.channels > 1)
        throw BadData(fmt::format("a mesh is made of one channel, and there are {}: {}. Choose one with "
                                  "--channels.",
                                  shape.channels, listOfNames(image.described().channelNames)));
}

ExtractedMesh extractMesh(DeviceContext& context, const ImageRequest& volume, const SurfaceRule& rule,
                          const Task& task) {
    const ImageShape shape = volume.shape();
    Real3 origin;
    const MeshPlacement placement = placementOf(volume, origin);
    const std::int64_t allLayers = shape.size.z + 1;
    const bool isOneSlab = shape.size.z <= mostPlanesOf(shape.size);
    const std::optional<Resident> whole = isOneSlab ? context.provider().hold(volume, task) : std::nullopt;
    const std::int64_t layers = whole ? allLayers : layersOfSlab(context, shape);

    MeshPieces pieces(*context.ledger());
    ExtractedMesh result;
    for (std::int64_t first = 0; first < allLayers; first += layers) {
        task.checkpoint(first, allLayers);
        const std::int64_t end = std::min(first + layers, allLayers);
        const Region planes = MeshSlab::planesFor(shape.size, first, end);
        const Resident slab = whole ? *whole
                                    : brickOf(context, volume, planes.size(),
                                              context.provider().region(volume, planes, task.quietly()));
        const TimelineSubject subject(slab.image->owner());
        context.residency().withEviction([&] {
            MeshPiece piece = context.backend().objects().mesh({{slab.operand()},
                                                                planes.begin.z,
                                                                first,
                                                                end,
                                                                rule.enclosed,
                                                                rule.level,
                                                                &placement,
                                                                pieces.vertexCount(),
                                                                std::bind_front(&MeshPieces::book, &pieces)},
                                                               task);
            result.milliseconds += piece.milliseconds;
            pieces.add(std::move(piece));
        });
    }

    const Dataset& dataset = volume.described();
    const auto byLabel = [&] {
        return pieces.joinedByLabel(dataset.valueType() == ScalarType::UInt64, task);
    };
    result.mesh =
        rule.enclosed == Enclosed::Labels ? context.residency().withEviction(byLabel) : pieces.joined();
    if (rule.enclosed == Enclosed::Mask)
        for (MeshSurface& surface : result.mesh.surfaces) surface.label = std::int64_t{1};
    result.mesh.origin = origin;
    result.mesh.unit = dataset.geometry.spacingAssumed ? "texels" : unitSymbol(dataset.geometry.unit);
    result.mesh.oriented = dataset.geometry.oriented;
    return result;
}

}  // namespace texelscope
