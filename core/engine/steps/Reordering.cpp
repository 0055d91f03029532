#include "core/engine/steps/Combining.h"
#include "core/engine/steps/Common.h"
#include <fmt/format.h>

namespace texelscope {

SharedNode inAxisOrder(const SharedNode& image, const AxisOrder& order) {
    if (order == AxisOrder()) return image;
    const auto apply = [order](const std::vector<SharedNode>& operands, const Real3&) {
        const auto operation = [order](const Node& node, const Subresource& subresource) {
            const Index3 size = node.layout().imageAt(subresource.level).size;
            IndexMap map;
            for (int axis = 0; axis < 3; ++axis) {
                map.rows[order.source[axis]][axis] = order.reversed[axis] ? -1 : 1;
                map.offset[order.source[axis]] =
                    order.reversed[axis] ? static_cast<double>(size[axis] - 1) : 0;
            }
            return NearestWarp{map};
        };
        const auto& [source, reversed] = order;
        return computedNode({.title = "Reordered",
                             .identity = fmt::format("reorder {} {} {} {} {} {}", source.x, source.y,
                                                     source.z, reversed.x, reversed.y, reversed.z),
                             .description = describedInOrder(operands.front()->description(), order),
                             .inputs = operands,
                             .operation = operation,
                             .derivation = operands.front()->derivation()});
    };
    return nodeBy({{image}, apply});
}

SharedNode reorderedLike(const SharedNode& image, const Dataset& grid) {
    if (relationOf(grid, image->description()) != GridRelation::Reordered) return image;
    return inAxisOrder(image, broadcastOrderOf(image->description(), grid).value());
}

}  // namespace texelscope
