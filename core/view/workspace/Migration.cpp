#include "core/view/workspace/Migration.h"

namespace texelscope {

ViewAnchor migrateToWorld(ViewState& view, Measurements& measurements, Item item, const Index3& size) {
    if (size != item.original->layout.image.size) {
        // A file that has changed its size is taken to have kept its origin and its spacing.
        Dataset earlier = *item.original;
        earlier.layout.image.size = size;
        earlier.layout.levels = 1;
        earlier.layout.pyramid.clear();
        earlier.coordinates = {};
        item.original = std::make_shared<const Dataset>(std::move(earlier));
        item.followStack();
    }
    item.view.framing = view.framing;
    item.confineView();

    const auto fractionOf = [&](const Real3& fraction) {
        return item.grid == UnevenGrid() ? fraction : item.fractionOf(fraction * item.size().as<double>());
    };
    for (Measurement& measurement : measurements) {
        for (Real3& point : measurement.points) point = fractionOf(point);
        measurement.points = pointsAt(item, measurement.points);
    }
    for (Real3* const corner : {&view.rendering.cropLow, &view.rendering.cropHigh})
        for (int axis = 0; axis < 3; ++axis)
            if ((*corner)[axis] > 0 && (*corner)[axis] < 1) (*corner)[axis] = fractionOf(*corner)[axis];
    return anchorOf(item);
}

}  // namespace texelscope
