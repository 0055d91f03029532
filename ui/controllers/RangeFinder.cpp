#include "ui/controllers/RangeFinder.h"

#include "core/engine/analysis/Statistics.h"
#include "core/scene/looks/ColourMaps.h"

namespace texelscope {
namespace {

Jobs::Order rangeOrder() {
    return {QObject::tr("Finding the range"), {.priority = Priority::Statistics, .key = "range"}};
}

}  // namespace

void RangeFinder::abandon() {
    m_jobs->abandon(rangeOrder().terms.key);
}

void RangeFinder::followValues(int id) {
    const Item& item = *m_document->find(id);
    if (item.view.fittedRange != item.view.valueTone.range) return;
    std::vector<std::vector<int>> lists(item.view.looks.size());
    for (int channel = 0; std::vector<int> & list : lists) list = {channel++};
    lists.push_back(item.rangedChannels());
    Jobs::Order order = rangeOrder();
    // The versions of a live item may come faster than their ranges are found, and must not keep cancelling
    // that.
    if (item.isLive())
        order = {.terms = {.priority = Priority::Statistics,
                           .key = "range of " + std::to_string(id),
                           .letsRunningFinish = true,
                           .due = std::chrono::steady_clock::now() + std::chrono::milliseconds(100)}};
    m_jobs->compute(
        order,
        [lists, image = item.shownImage()](DeviceContext& context, const Task& task) {
            Fitting found{image.node->derivation()};
            for (const std::vector<int>& channels : lists)
                found.ranges.push_back(firstRange(context, image, channels, task));
            found.transfer = firstTransfer(context, image, lists.back(), found.ranges.back(), task);
            return found;
        },
        [this, id](const Fitting& found) { take(id, found); });
}

void RangeFinder::take(int id, const Fitting& found) {
    const Item* const listed = m_document->find(id);
    if (listed == nullptr || listed->view.derivation != found.derivation ||
        listed->view.looks.size() + 1 != found.ranges.size())
        return;
    const ValueRange before = listed->view.valueTone.range;
    m_document->editItem(id, [&](Item& item) { follow(item, found); });
    const ValueRange after = m_document->find(id)->view.valueTone.range;
    // The item's layers in other scenes follow too, unless they have ranges of their own.
    for (const int sceneId : m_document->onScreen())
        m_document->editItem(sceneId, [&](Item& scene) {
            for (Layer& layer : scene.view.layers)
                if (layer.itemId == id && layer.tone.range == before) layer.tone.range = after;
        });
}

void RangeFinder::follow(Item& item, const Fitting& found) {
    ViewState& view = item.view;
    const auto& [derivation, ranges, transfer] = found;
    if (transfer.matter != view.firstTransfer.matter)
        view.showsZeroLines = transfer.matter == TransferFunction::Matter::SignedDistance;
    if (std::exchange(view.firstTransfer, transfer) == view.transfer) view.transfer = transfer;
    ToneMapping& tone = view.valueTone;
    if (view.fittedRange != tone.range) return;
    for (std::size_t channel = 0; channel < view.looks.size(); ++channel)
        view.looks[channel].range = ranges[channel].range;
    // Another channel may have been chosen since.
    const FittingRange& own = view.channel && !view.looks.empty() ? ranges.at(*view.channel) : ranges.back();
    tone.range = own.range;
    if (own.diverges && tone.colourMap == ToneMapping().colourMap) tone.colourMap = divergingColourMap;
    // Zero stays in the middle of a diverging map, however a run's values drift.
    if (const double reach = std::max(-own.range.low, own.range.high);
        item.isLive() && tone.colourMap == divergingColourMap && view.looks.empty())
        tone.range = {-reach, reach};
    tone.confine();
    view.fittedRange = tone.range;
}

void RangeFinder::find(Finder finder, std::optional<bool> isLogarithmic) {
    const Item* const item = m_document->current();
    if (item == nullptr) return;
    const bool inRatios = isLogarithmic.value_or(item->view.tone().isLogarithmic);
    m_jobs->compute(
        rangeOrder(),
        [inRatios, finder = std::move(finder), image = item->image(),
         channels = item->rangedChannels()](DeviceContext& context, const Task& task) {
            const ValueRange range = finder(context, image, channels, task).range;
            return inRatios && range.low <= 0 ? positiveRange(context, image, channels, task).range : range;
        },
        [this, inRatios](const ValueRange& range) {
            m_document->edit([&](ViewState& view) {
                view.tone().setRange(range);
                view.tone().isLogarithmic = inRatios;
            });
        });
}

void RangeFinder::setLogarithmic(bool isLogarithmic) {
    if (isLogarithmic)
        find([range =
                  m_document->current()->view.tone().range](const auto&...) { return FittingRange{range}; },
             true);
    else
        find(m_document->current()->view.comparing.showsError() ? fullRange : firstRange, false);
}

void RangeFinder::fit() {
    find(robustRange);
}

void RangeFinder::reset() {
    const Item* const item = m_document->current();
    if (item == nullptr || !item->isLive() || item->view.comparing.showsError()) {
        find(firstRange, false);
        return;
    }
    m_document->edit([](ViewState& view) {
        view.valueTone.isLogarithmic = false;
        view.valueTone.exposure = 0;
        view.fittedRange = view.valueTone.range;
    });
    followValues(m_document->current()->id);
}

void RangeFinder::showAllFrames() {
    find([](DeviceContext& context, ImageRequest image, std::span<const int> channels, const Task& task) {
        ValueRange range{std::nan(""), std::nan("")};
        const std::int64_t frames = image.node->layout().frames;
        for (image.subresource.frame = 0; image.subresource.frame < frames; ++image.subresource.frame)
            for (const int channel : channels) {
                const ChannelStatistics found = statistics(context, image, channel, task);
                range = {std::fmin(range.low, toDouble(found.minimum)),
                         std::fmax(range.high, toDouble(found.maximum))};
                task.report(image.subresource.frame + 1, frames);
            }
        return FittingRange{range};
    });
}

void RangeFinder::showAll() {
    find(fullRange);
}

}  // namespace texelscope
