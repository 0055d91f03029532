#include "core/view/scene/ItemObjects.h"
#include "core/engine/graph/Graph.h"
#include <fmt/format.h>

namespace texelscope {
namespace {

/// The overlays of an item's own objects have ids that no item has.
enum OwnOverlay : std::int8_t { SelectedOverlay = -1, ColumnOverlay = -2, FirstChannelOverlay = -3 };

constexpr std::uint32_t maskColour = 0xff5a3c;

bool showsObjects(const Item& item) {
    return hasObjects(item) && item.shown == item.graph.result() && !item.view.comparing.reference;
}

/// Whether an image has been looked up from the labels on screen, and not from earlier ones.
bool isOfLabels(const std::optional<ImageRequest>& image, const Item& item) {
    return image && ImageRequest(image->node->inputs().front(), image->subresource) == labelsOf(item);
}

Overlay overlayOf(const Item& item, int id, const ImageRequest& image, Overlay::Style style, double opacity) {
    return {.itemId = id,
            .style = style,
            .opacity = opacity,
            .hidesLow = false,
            .dataset = item.dataset,
            .grid = item.grid,
            .image = image};
}

/// The masks of several channels are told apart by their channels' colours.
std::vector<Overlay> tintsOf(const Item& item) {
    const bool isOutlined = item.view.objects.style == ObjectsView::Style::Outlines;
    const std::vector<int> channels = item.rangedChannels();
    std::vector<Overlay> tints;
    for (const int channel : item.isBlended() ? item.shownChannels() : channels) {
        if (item.isBlended() && !item.view.looks.at(channel).shown) continue;
        Overlay& tint =
            tints.emplace_back(overlayOf(item, FirstChannelOverlay - channel, item.shownImage(),
                                         isOutlined ? Overlay::Style::Outlines : Overlay::Style::Labels,
                                         isOutlined ? 1 : item.view.objects.opacity));
        tint.channel = channel;
        if (item.dataset->kind != ValueKind::Mask) continue;

        tint.colour = maskColour;
        if (item.isBlended()) tint.colour = item.view.looks.at(channel).colour;
        if (item.isComposite() && channels.size() > 1)
            tint.colour = defaultChannelColour(*item.dataset, tints.size() - 1);
    }
    return tints;
}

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

bool isTinted(const Item& item) {
    return showsObjects(item) && item.view.objects.style != ObjectsView::Style::Alone && imageUnder(item);
}

void editDrawnTone(Item& item, const std::function<void(ToneMapping&)>& change) {
    if (!isTinted(item)) {
        change(item.view.tone());
        return;
    }
    const Item before = drawnItem(item);
    Item drawn = before;
    change(drawn.view.valueTone);
    if (const double width = drawn.view.valueTone.range.width(); !std::isnormal(width) || width < 0) return;
    drawn.confineView();
    drawn.keepLooksInStep(before.view);
    std::erase_if(item.view.otherColourings,
                  [&](const Colouring& known) { return known.derivation == drawn.view.derivation; });
    item.view.otherColourings.push_back(static_cast<const Colouring&>(drawn.view));
}

std::optional<ToneMapping> columnToneOf(const Item& item) {
    const ObjectsView& objects = item.view.objects;
    if (!showsObjects(item) || !isOfLabels(objects.colours, item)) return std::nullopt;
    return ToneMapping{objects.colourRange, std::string(columnColourMap)};
}

Item drawnItem(const Item& item) {
    Item drawn = item;
    if (!showsObjects(item)) return drawn;
    const ObjectsView& objects = item.view.objects;
    const SharedNode under = isTinted(item) ? imageUnder(item) : nullptr;
    std::vector<Overlay> own;
    if (const std::optional<ToneMapping> tone = columnToneOf(item); tone && objects.colours) {
        // A colour is read against a bar, so less of the image shows through it.
        own.push_back(overlayOf(item, ColumnOverlay, *objects.colours, Overlay::Style::Values,
                                under ? std::sqrt(std::sqrt(objects.opacity)) : 1));
        own.back().tone = *tone;
    } else if (under) {
        own = tintsOf(item);
    }
    if (objects.selected && isOfLabels(objects.selected, item)) {
        own.push_back(overlayOf(item, SelectedOverlay, *objects.selected, Overlay::Style::Outlines, 1));
        own.back().colour = under || item.dataset->kind == ValueKind::Labels ? 0xffffff : maskColour;
    }
    if (under) showInstead(drawn, under);
    drawn.view.overlays.insert(drawn.view.overlays.begin(), own.begin(), own.end());
    return drawn;
}

}  // namespace texelscope
