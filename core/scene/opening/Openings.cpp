#include "core/scene/opening/Openings.h"

namespace texelscope {
namespace {

bool isMovedBySteps(const Item& item) {
    // Corrected geometry counts as a move too, and would hide that of a step.
    Dataset unmoved = *item.original;
    unmoved.isMoved = false;
    const ItemGraph graph(sourceNode(std::make_shared<const Dataset>(std::move(unmoved))), item.work.stack,
                          item.otherInputs);
    return graph.result()->description().isMoved;
}

}  // namespace

Opening openingOfField(std::span<const Item* const> components) {
    const Item& first = *components.front();
    Opening opening{first.opening.options};
    std::string names;
    bool isOneFile = true;
    for (const Item* const item : components) {
        if (!opening.components.empty()) names += ',';
        names += item->original->name;
        opening.components.push_back(
            {item->path, item->opening.options, item->opening.dataset.value(), item->opening.selection});
        isOneFile = isOneFile && item->path == first.path && !item->opening.selection.region;
    }
    opening.dataset = names;
    if (isOneFile) opening.components.clear();
    return opening;
}

Opening openingOfPart(const Item& item, const Region& shown) {
    if (isMovedBySteps(item))
        throw Error(
            "A part of a rotated image is not a part of its file. Export the rotated image, and crop that.");
    Opening opening = item.opening;
    const std::int64_t level = item.view.subresource.level;
    Region region = regionInFile(item, shown);
    // A projection is made from the whole of its axis.
    for (int axis = 0; axis < 3; ++axis) {
        if (item.size()[axis] > 1) continue;
        region.begin[axis] = 0;
        region.end[axis] = item.original->layout.imageAt(level).size[axis];
    }
    const Index3 corner = opening.selection.region.value_or(Region()).begin;
    if (!opening.selection.region) opening.selection.level = level > 0 ? std::optional(level) : std::nullopt;
    opening.selection.region = {region.begin + corner, region.end + corner};
    return opening;
}

}  // namespace texelscope
