#include "core/view/layout/PaneFrame.h"
#include "core/engine/sampling/ExactTexels.h"

namespace texelscope {
namespace {

TileLabels labelsFor(DeviceContext& context, const ImageRequest& image, const Tile& tile,
                     const std::vector<int>& channels, const Task& task) {
    std::vector<Int3> texels;
    for (const Region& texel : splitIntoSlabs(tile.visibleTexels(), 1))
        texels.push_back(texel.begin.as<int>());
    TileLabels labels;
    labels.reserve(channels.size());
    for (const int channel : channels) labels.push_back(valuesAt(context, image, channel, texels, task));
    return labels;
}

}  // namespace

PaneFrame annotatedFrameOf(const PaneRequest& request, DeviceContext& context, const Task& task) {
    PaneFrame frame{.request = request, .labels = std::vector<TileLabels>(request.labelled.size())};
    for (std::size_t index = 0; index < frame.labels.size(); ++index)
        if (const std::optional<ImageRequest>& image = request.labelled[index])
            frame.labels[index] = labelsFor(
                context, *image, request.tiles[index],
                request.tiles[index].channel ? std::vector{*request.tiles[index].channel} : request.channels,
                task);
    if (request.curve) {
        const Tile& tile = request.tiles.front();
        const Region visible = tile.visibleTexels();
        frame.curves = curvesOf(context, *request.curve, visible.begin.x - 1, visible.end.x + 1,
                                tile.clip.width(), task);
    }
    if (request.arrows) frame.arrows = valuesOf(*request.arrows, context, task);
    return frame;
}

}  // namespace texelscope
