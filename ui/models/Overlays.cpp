#include "ui/models/Overlays.h"

#include "core/engine/FittingRange.h"
#include "ui/models/Space.h"
#include "ui/style/ColourMaps.h"
#include "ui/style/Wording.h"

namespace texelscope {
namespace {

/// Whether the box around one dataset, along the other's axes, reaches into the other.
bool meets(const Dataset& one, const Dataset& other) {
    const Transform map = sharesBetween(one, other);
    const Real3 middle = map({0.5, 0.5, 0.5});
    for (int axis = 0; axis < 3; ++axis) {
        const double reach =
            std::abs(map.axes.x[axis]) + std::abs(map.axes.y[axis]) + std::abs(map.axes.z[axis]);
        if (std::abs(middle[axis] - 0.5) >= (1 + reach) / 2) return false;
    }
    return true;
}

Overlay firstOverlayOf(const Item& item, std::optional<bool> isLabels, Pipeline& pipeline, const Task& task) {
    Overlay overlay{.itemId = item.id};
    const ImageRequest image{item.original, item.view.subresource, item.shownSteps()};
    const std::array channel{item.shownChannels().front()};
    if (pipeline.room().fits(image)) pipeline.residency().whole(image, task);
    if (isLabels ? *isLabels : holdsLabels(pipeline, image, channel.front(), task))
        overlay.style = Overlay::Style::Labels;
    const FittingRange fitting = firstRange(pipeline, image, channel, task);
    overlay.tone.range = item.ready ? item.view.valueTone.range : fitting.range;
    overlay.tone.colourMap = item.view.valueTone.colourMap;
    if (overlay.tone.colourMap == Tone().colourMap)
        overlay.tone.colourMap = fitting.diverges ? divergingColourMap : "inferno";
    overlay.hidesLow = !fitting.diverges;
    return overlay;
}

}  // namespace

void addOverlay(Document& document, Jobs& jobs, Messages& messages, int itemId, int underId,
                std::optional<bool> isLabels) {
    const Item& over = *document.find(itemId);
    const Item& under = *document.find(underId);
    const QString name = qt(over.dataset->name);
    if (!meets(*over.dataset, *under.dataset))
        messages.post(
            {Severity::Warning,
             QObject::tr("%1 lies wholly outside %2. Compare their origins and spacings in the Info panel.")
                 .arg(name, qt(under.dataset->name))});
    jobs.compute({QObject::tr("Reading %1").arg(name), {Priority::Statistics}},
                 std::bind_front(firstOverlayOf, over, isLabels),
                 [&document, underId](const Overlay& overlay) {
                     if (document.find(underId) == nullptr) return;
                     Item item = *document.find(underId);
                     std::erase_if(item.view.overlays,
                                   [&](const Overlay& old) { return old.itemId == overlay.itemId; });
                     item.view.overlays.push_back(overlay);
                     document.replace(std::move(item));
                 });
}

}  // namespace texelscope
