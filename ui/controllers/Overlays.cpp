#include "ui/controllers/Overlays.h"

#include "core/engine/analysis/FittingRange.h"
#include "core/view/Wording.h"
#include "core/view/looks/ColourMaps.h"
#include "core/view/scene/Space.h"

namespace texelscope {
namespace {

Overlay firstOverlayOf(const Item& item, std::optional<bool> isLabels, DeviceContext& context,
                       const Task& task) {
    Overlay overlay{.itemId = item.id};
    const ImageRequest image = item.shownImage();
    const std::array channel{item.shownChannels().front()};
    context.provider().hold(image, task);
    if (isLabels
            ? *isLabels
            : item.dataset->kind != ValueKind::Quantity || holdsLabels(context, image, channel.front(), task))
        overlay.style = Overlay::Style::Labels;
    const FittingRange fitting = firstRange(context, image, channel, task);
    overlay.tone.range = item.ready ? item.view.valueTone.range : fitting.range;
    overlay.tone.colourMap = item.view.valueTone.colourMap;
    if (overlay.tone.colourMap == ToneMapping().colourMap || overlay.tone.colourMap == labelColourMap)
        overlay.tone.colourMap = fitting.diverges ? divergingColourMap : "inferno";
    overlay.hidesLow = !fitting.diverges;
    return overlay;
}

}  // namespace

void followOverlayStyle(Document& document, const Overlay& overlay) {
    const Item* const over = document.find(overlay.itemId);
    // What a step has made of a file, such as a mask of a scan, says nothing of the file's own values.
    if (over == nullptr || !over->view.derivation.empty()) return;
    Item taken = *over;
    taken.takeForLabels(overlay.style != Overlay::Style::Values);
    if (taken.original != over->original) document.replace(std::move(taken));
}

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
                     followOverlayStyle(document, overlay);
                 });
}

}  // namespace texelscope
