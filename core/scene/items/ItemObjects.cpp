#include "core/scene/items/ItemObjects.h"
#include "core/engine/graph/Graph.h"
#include "core/scene/items/LabelLayers.h"
#include <fmt/format.h>

namespace texelscope {
namespace {

/// Shows another image in place of an item's result, with the colouring that it has or had.
void showInstead(Item& item, const SharedNode& image) {
    Dataset described = image->description();
    described.layout.levels = item.dataset->layout.levels;
    described.layout.pyramid = item.dataset->layout.pyramid;
    described.geometry = item.dataset->geometry;
    item.shown = image;
    item.dataset = std::make_shared<const Dataset>(std::move(described));
    item.groups = channelGroups(*item.dataset);

    const std::vector<Colouring>& known = item.view.otherColourings;
    const auto own = std::ranges::find(known, image->derivation(), &Colouring::derivation);
    const auto original = std::ranges::find(known, item.input->derivation(), &Colouring::derivation);
    Colouring colouring = own != known.end() ? *own : Colouring::usualFor(*item.dataset);
    if (own == known.end() && original != known.end()) {
        colouring.valueTone = original->valueTone;
        for (ChannelLook& look : colouring.looks) look.range = original->valueTone.range;
    }
    colouring.derivation = image->derivation();
    static_cast<Colouring&>(item.view) = colouring;
    item.confineView();
}

}  // namespace

bool hasObjects(const Item& item) {
    return item.graph.nodes && item.graph.result()->description().kind != ValueKind::Quantity;
}

ImageRequest labelsOf(const Item& item) {
    const SharedNode& result = item.graph.result();
    const std::int64_t channels = result->layout().image.channels;
    const std::int64_t channel = std::min<std::int64_t>(item.view.channel.value_or(0), channels - 1);
    return item.shownImage().imageOf(
        channels == 1 ? result : applyStep(Step::parse(fmt::format("channel:index={}", channel)), result));
}

SharedNode imageUnder(const Item& item) {
    const SharedNode image = hasObjects(item) ? imageUnderObjects(*item.graph.nodes) : nullptr;
    return image && image->description().kind == ValueKind::Quantity ? image : nullptr;
}

bool showsObjects(const Item& item) {
    return hasObjects(item) && item.shown == item.graph.result() && !item.view.comparing.reference;
}

bool isTinted(const Item& item) {
    return showsObjects(item) && item.view.objects.style != ObjectsView::Style::Alone && imageUnder(item);
}

void editDrawnColouring(Item& item, const std::function<void(ViewState&)>& change) {
    if (!isTinted(item)) {
        change(item.view);
        return;
    }
    const Item before = drawnItem(item);
    Item drawn = before;
    change(drawn.view);
    if (const double width = drawn.view.valueTone.range.width(); !std::isnormal(width) || width < 0) return;
    drawn.confineView();
    drawn.keepLooksInStep(before.view);
    std::erase_if(item.view.otherColourings,
                  [&](const Colouring& known) { return known.derivation == drawn.view.derivation; });
    item.view.otherColourings.push_back(static_cast<const Colouring&>(drawn.view));
}

Item drawnItem(const Item& item) {
    Item drawn = item;
    if (isTinted(item)) showInstead(drawn, imageUnder(item));
    return drawn;
}

const Item* listedItemOf(const Item& scene) {
    return foremostLabelsOf(scene, hasObjects);
}

SharedNode valuesUnder(const Item& scene) {
    const Item* const listed = listedItemOf(scene);
    if (listed == &scene || hasObjects(scene)) return imageUnder(scene);
    const bool hasSizeOfInput =
        listed != nullptr && listed->fullSize().product() == scene.input->layout().image.size.product();
    return hasSizeOfInput ? scene.input : scene.graph.result();
}

Subresource listedImageOf(const Item& scene) {
    const Item& listed = *listedItemOf(scene);
    Subresource image = listed.view.subresource;
    if (listed.dataset->layout.frames == 1) image.frame = scene.view.subresource.frame;
    return image;
}

bool isOfListedLabels(const std::optional<ImageRequest>& image, const Item& scene) {
    const Item* const listed = image ? listedItemOf(scene) : nullptr;
    return listed != nullptr && showsObjects(*listed) &&
           ImageRequest(image->node->inputs().front(), image->subresource) == labelsOf(*listed);
}

std::optional<ToneMapping> columnToneOf(const Item& scene) {
    const ObjectsView& objects = scene.view.objects;
    if (!isOfListedLabels(objects.colours, scene)) return std::nullopt;
    return ToneMapping{objects.colourRange, std::string(columnColourMap)};
}

}  // namespace texelscope
