#include "ui/controllers/RangeFinder.h"

#include "core/engine/analysis/Statistics.h"
#include "core/view/looks/ColourMaps.h"

namespace texelscope {
namespace {

Jobs::Order rangeOrder() {
    return {QObject::tr("Finding the range"), {.priority = Priority::Statistics, .key = "range"}};
}

}  // namespace

void RangeFinder::abandon() {
    m_jobs->abandon(rangeOrder().terms.key);
}

void RangeFinder::followSteps() {
    const Item& item = *m_document->current();
    if (item.view.fittedRange != item.view.valueTone.range) return;
    std::vector<std::vector<int>> lists(item.view.looks.size());
    for (int channel = 0; std::vector<int> & list : lists) list = {channel++};
    lists.push_back(item.rangedChannels());
    m_jobs->compute(
        rangeOrder(),
        [lists, image = item.shownImage()](DeviceContext& context, const Task& task) {
            std::vector<FittingRange> ranges;
            ranges.reserve(lists.size());
            for (const std::vector<int>& channels : lists)
                ranges.push_back(firstRange(context, image, channels, task));
            return std::pair(ranges, firstTransfer(context, image, lists.back(), ranges.back(), task));
        },
        [this](const std::pair<std::vector<FittingRange>, TransferFunction>& found) {
            m_document->edit([&](ViewState& view) {
                const auto& [ranges, transfer] = found;
                if (transfer.matter != view.firstTransfer.matter)
                    view.showsZeroLines = transfer.matter == TransferFunction::Matter::SignedDistance;
                if (std::exchange(view.firstTransfer, transfer) == view.transfer) view.transfer = transfer;
                ToneMapping& tone = view.valueTone;
                if (view.fittedRange != tone.range) return;
                for (std::size_t channel = 0; channel < view.looks.size(); ++channel)
                    view.looks[channel].range = ranges.at(channel).range;
                // Another channel may have been chosen since.
                const FittingRange& own =
                    view.channel && !view.looks.empty() ? ranges.at(*view.channel) : ranges.back();
                view.fittedRange = tone.range = own.range;
                if (own.diverges && tone.colourMap == ToneMapping().colourMap)
                    tone.colourMap = divergingColourMap;
            });
        });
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
    find(firstRange, false);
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
