#include "ui/models/Item.h"

#include <numeric>

namespace texelscope {

std::vector<int> Item::shownChannels() const {
    if (!isComposite()) return {view.channel.value_or(0)};
    std::vector<int> channels(dataset->layout.image.channels);
    std::iota(channels.begin(), channels.end(), 0);
    return channels;
}

std::vector<int> Item::rangedChannels() const {
    std::vector<int> channels = shownChannels();
    if (showsAlpha()) channels.pop_back();
    return channels;
}

Steps Item::enabledSteps() const {
    Steps steps;
    for (const StackEntry& entry : view.stack)
        if (entry.enabled) steps.push_back(entry.step);
    return steps;
}

Framing Item::homeFraming() const {
    return {.crosshair = {size().x / 2, size().y / 2, size().z / 2}};
}

void Item::confineView() {
    const auto confine = [](std::int64_t& index, std::int64_t count) {
        index = std::clamp<std::int64_t>(index, 0, count - 1);
    };
    const Layout& layout = dataset->layout;
    for (int axis = 0; axis < 3; ++axis) confine(view.framing.crosshair[axis], size()[axis]);
    confine(view.subresource.frame, layout.frames);
    confine(view.subresource.layer, layout.layers);
    if (view.channel >= layout.image.channels) view.channel.reset();
    if (!isVolume()) view.framing.soleAxis.reset();
    view.gamma = std::clamp(view.gamma, 0.1, 10.0);
}

}  // namespace texelscope
