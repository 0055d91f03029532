#include "core/engine/analysis/FittingRange.h"
#include "core/engine/analysis/Statistics.h"
#include "core/scene/items/Pairing.h"
#include "core/scene/items/Space.h"
#include "ui/session/LayerEditor.h"

namespace texelscope {
namespace {

/// Whether an image is put together from several files, such as a field from its components, of which `part`
/// reads one.
bool isPartOf(const Item& part, const Item& image) {
    return !part.files.empty() && image.files.size() > part.files.size() &&
           std::ranges::count(image.files, part.files.front()) > 0;
}

/// Whether one item's headers allow that it holds the labels of another.
bool mayLabel(const Item& labels, const Item& image) {
    const Dataset& own = *labels.dataset;
    if (labels.id == image.id || image.dataset->kind != ValueKind::Quantity ||
        own.layout.image.channels > 1 || (own.isAuxiliary && own.kind == ValueKind::Quantity) ||
        image.dataset->isAuxiliary || labels.isVolume() != image.isVolume() || !meets(own, *image.dataset) ||
        isPartOf(labels, image))
        return false;
    const bool areInOneWorld =
        !own.geometry.spacingAssumed && !image.dataset->geometry.spacingAssumed &&
        (own.kind != ValueKind::Quantity || (own.geometry.oriented && image.dataset->geometry.oriented));
    return areOfOneSize(labels, image) || areInOneWorld;
}

/// An image of one value passes for labels too, but is not worth an offer.
bool hasObjectsOnBackground(DeviceContext& context, const ImageRequest& labels, const Task& task) {
    const ChannelStatistics found = statistics(context, labels, 0, task);
    return toDouble(found.minimum) == 0 && toDouble(found.maximum) > 0;
}

}  // namespace

void LayerEditor::offerPairs(std::vector<int> ids, int shownId) {
    // Of many files, only those that say so are taken for labels, since each of the others would have to be
    // read.
    constexpr std::size_t mostJudged = 4;
    constexpr std::int64_t mostJudgedBytes = std::int64_t{1} << 30;
    constexpr std::size_t mostPaired = 64;
    if (m_document->find(shownId) != nullptr && ids.size() == 1) ids.insert(ids.begin(), shownId);
    if (ids.size() < 2 || ids.size() > mostPaired) return;
    std::set<int> labelIds;
    std::vector<std::pair<int, ImageRequest>> doubtful;
    for (const int id : ids) {
        const Item& item = *m_document->find(id);
        if (std::ranges::none_of(ids, [&](int other) { return mayLabel(item, *m_document->find(other)); }))
            continue;
        if (item.dataset->kind != ValueKind::Quantity)
            labelIds.insert(id);
        else if (ids.size() <= mostJudged && item.hasFile() && !item.looksLikeLabels &&
                 item.dataset->layout.image.bytes() <= mostJudgedBytes)
            doubtful.emplace_back(id, item.shownImage());
    }
    const auto judge = [doubtful, labelIds, shownId = m_loader->chosen()](DeviceContext& context,
                                                                          const Task& task) {
        std::set<int> found = labelIds;
        for (const auto& [id, image] : doubtful) {
            const bool wasHeld = id == shownId || context.residency().holds(image);
            if (holdsLabels(context, image, 0, task) && hasObjectsOnBackground(context, image, task))
                found.insert(id);
            // An item that may never be shown takes no memory, and is read anew if it is.
            if (!wasHeld)
                context.forget([&, &image = image](const ImageRequest& held) { return held == image; });
        }
        return found;
    };
    // A file that cannot be read says so when it is shown.
    if (!doubtful.empty() || !labelIds.empty())
        m_jobs->compute({.terms = {.key = "pairing"}, .onFailure = [](const std::exception_ptr&) {}}, judge,
                        [this, ids](const std::set<int>& found) { offer(ids, found); });
}

void LayerEditor::offer(const std::vector<int>& ids, const std::set<int>& labelIds) {
    for (const int sceneId : ids) {
        const Item* const scene = m_document->find(sceneId);
        if (scene == nullptr || labelIds.contains(sceneId)) continue;
        std::vector<int> layerIds;
        std::ranges::copy_if(labelIds, std::back_inserter(layerIds), [&](int id) {
            return m_document->find(id) != nullptr && !scene->layerItems.contains(id) &&
                   mayLabel(*m_document->find(id), *scene);
        });
        if (layerIds.empty()) continue;
        const QString name = qt(m_document->find(layerIds.front())->dataset->name);
        m_messages->dismiss(m_offer);
        m_offer = layerIds.size() == 1
                      ? tr("%1 looks like labels of %2.").arg(name, qt(scene->dataset->name))
                      : tr("%1 and %2 more look like labels of %3.")
                            .arg(name, QString::number(layerIds.size() - 1), qt(scene->dataset->name));
        const auto layTogether = [this, sceneId, layerIds] {
            addAll(sceneId, layerIds, true);
            m_loader->show(sceneId);
        };
        m_messages->post({.severity = Severity::Notice,
                          .text = m_offer,
                          .remedyLabel = tr("Lay them together"),
                          .remedy = layTogether,
                          .lingers = true});
        return;
    }
}

}  // namespace texelscope
