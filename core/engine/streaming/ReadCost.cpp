#include "core/engine/graph/Plan.h"
#include "core/engine/streaming/Streamer.h"

namespace texelscope {
namespace {

/// The box of its first source that a region of an image is made from, if only the first input of each node
/// counts.
Region originOf(ImageRequest image, Region region) {
    while (!image.node->isSource()) {
        const ImageRequest input = image.imageOf(image.node->inputs().front());
        // Once an algorithm has seen its whole input, a region needs no other.
        if (const Operation operation = image.node->operation(image.subresource);
            algorithmIn(operation) == nullptr)
            region = footprintOf(operation)
                         .brickOf(region, input.shape().size)
                         .intersected(input.shape().region());
        if (region.empty()) region = Region::texel({});
        image = input;
    }
    return region;
}

}  // namespace

std::shared_ptr<const SparseImage> sparseImageOf(const ImageRequest& request) {
    return request.node->isSource() ? request.described().source->sparse(request.subresource) : nullptr;
}

std::int64_t bytesReadFor(const ImageRequest& request, const Region& region) {
    std::int64_t bytes = 0;
    for (const PlanStage& stage : planFor(request, region)) {
        const Node& node = *stage.image.node;
        if (node.footprintKind() == Footprint::Kind::Frames)
            bytes += node.inputs().front()->layout().frames *
                     bytesReadFor(frameOfInput(stage.image, 0), stage.region);
        if (!node.isSource()) continue;
        const ImageShape shape = node.source()->layout.imageAt(stage.image.subresource.level);
        bytes +=
            stage.region.rounded(node.source()->source->chunkSize()).intersected(shape.region()).texels() *
            shape.texelBytes();
    }
    return bytes;
}

Index3 chunkSizeOf(const ImageRequest& request) {
    constexpr std::int64_t least = 64;
    Index3 chunkSize = request.node->source()->source->chunkSize();
    const Index3 reach = originOf(request, Region::texel(request.shape().size / 2)).size();
    const bool looksAround = reach != Index3{1, 1, 1};
    for (int axis = 0; axis < 3 && looksAround; ++axis)
        chunkSize[axis] = std::max({chunkSize[axis], 8 * (reach[axis] - 1), least});
    return chunkSize;
}

}  // namespace texelscope
