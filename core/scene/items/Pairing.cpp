#include "core/scene/items/Pairing.h"

#include "core/data/geometry/Alignment.h"
#include "core/engine/analysis/comparison/ChannelPairs.h"
#include "core/engine/analysis/comparison/Comparison.h"
#include "core/engine/steps/Filters.h"
#include "core/scene/items/Space.h"
#include "core/scene/items/ViewAnchor.h"

#include <fmt/format.h>

#include <algorithm>

namespace texelscope {

namespace {

DifferenceKind differenceKindOf(CompareMode mode) {
    if (mode < CompareMode::SignedError) mode = CompareMode::AbsoluteError;
    return static_cast<DifferenceKind>(static_cast<int>(mode) - static_cast<int>(CompareMode::SignedError));
}

void buildErrorMap(ComparisonNodes& nodes) {
    if (nodes.mode != CompareMode::FlipError) {
        nodes.error = errorOf(nodes.own, nodes.reordered, differenceKindOf(nodes.mode));
        return;
    }
    std::vector<ChannelPair> pairs;
    pairs.reserve(nodes.channels.size());
    for (const int channel : nodes.channels) pairs.push_back({channel, channel});
    nodes.flip = flipMapOf(nodes.own, nodes.reordered, pairs, usualFlipRangeOf(*nodes.own, *nodes.reordered));
    nodes.error = channelsOf(nodes.flip, std::vector(nodes.own->layout().image.channels, 0));
}

const Dataset& comparedWith(const Item& item, const Item& reference) {
    if (!item.comparesWithOriginal()) return *reference.dataset;
    return item.originalNode() == item.input ? *item.original : item.originalNode()->description();
}

}  // namespace

Transform linkBetween(const Dataset& from, const Dataset& to) {
    const GridRelation relation = relationOf(from, to);
    if (relation == GridRelation::Same || relation == GridRelation::Unknown ||
        from.geometry.oriented != to.geometry.oriented ||
        from.geometry.spacingAssumed != to.geometry.spacingAssumed)
        return {};
    const Transform map = fractionsBetween(from, to);
    if (meets(from, to)) return map;
    // Images that lie apart, such as the scans of two patients, are linked middle to middle.
    constexpr Real3 middle{0.5, 0.5, 0.5};
    return Transform::shift(middle - map(middle)) * map;
}

bool areOfOneSize(const Item& one, const Item& other) {
    if (one.fullSize() == other.fullSize()) return true;
    return one.fullSize().product() == other.fullSize().product() &&
           relationOf(*one.dataset, *other.dataset) == GridRelation::Reordered;
}

void frameLike(Item& follower, const Item& leader) {
    if (!follower.offers(leader.view.framing.arrangement)) return;
    const Framing own = follower.view.framing;
    carryFraming(follower, leader.view.framing, anchorOf(leader),
                 linkBetween(*leader.dataset, *follower.dataset));
    if (leader.isVolume() || !follower.isVolume()) return;
    // A picture says nothing of a volume's slice.
    follower.view.framing.crosshair.z = own.crosshair.z;
    follower.view.framing.soleAxis = own.soleAxis;
}

bool canShareRange(const Item& one, const Item& other) {
    const auto meaningOf = [](const Item& item) {
        const Dataset& dataset = *item.dataset;
        return std::tuple(dataset.kind, dataset.isColour, dataset.isColour && dataset.encoding.linearLight,
                          item.rangedChannels().size(), dataset.valueUnit);
    };
    // The range of a live item follows its own values.
    if (one.isLive() || other.isLive() || !one.view.looks.empty() || !other.view.looks.empty() ||
        meaningOf(one) != meaningOf(other) ||
        relationOf(*one.dataset, *other.dataset) == GridRelation::Different)
        return false;
    // A mask has the size of its scan, but would be blank in the scan's range.
    const ValueRange& first = one.view.valueTone.range;
    const ValueRange& second = other.view.valueTone.range;
    const double overlap = std::min(first.high, second.high) - std::max(first.low, second.low);
    return overlap > std::max(first.width(), second.width()) / 10;
}

void followReference(Item& item, const Item* reference) {
    Comparing& comparing = item.view.comparing;
    comparing.reference.reset();
    comparing.isByIndex = false;
    ComparisonNodes nodes = std::exchange(item.compared, {});
    if (reference == nullptr || (item.comparesWithOriginal() && item.work.stack.empty())) {
        comparing.referenceId = 0;
        return;
    }
    if (!obstacleToComparing(item, *reference).empty()) return;
    const GridRelation relation = relationOf(*item.dataset, comparedWith(item, *reference));
    const SharedNode other = item.comparesWithOriginal() ? item.originalNode() : reference->shown;
    const std::vector<int> channels =
        comparing.mode == CompareMode::FlipError ? item.comparedChannels() : std::vector<int>();
    if (std::tie(nodes.own, nodes.other, nodes.mode, nodes.channels) !=
        std::tie(item.shown, other, comparing.mode, channels)) {
        const SharedNode inOrder =
            relation == GridRelation::Reordered ? reorderedLike(other, *item.dataset) : other;
        nodes = {item.shown, other, inOrder, nullptr, comparing.mode, channels};
        // A pair that has no error map cannot be compared at all.
        if (failureOf([&] { buildErrorMap(nodes); })) return;
    }
    item.compared = std::move(nodes);
    comparing.reference = ImageRequest(item.compared.reordered);
    comparing.isByIndex = relation == GridRelation::Different;
}

std::string obstacleToComparing(const Item& item, const Item& reference) {
    for (const Item* const side : {&item, &reference})
        if (!side->isComplete())
            return fmt::format("{} is incomplete. Its Filters panel says why.", side->dataset->name);
    const Dataset& other = comparedWith(item, reference);
    if (std::string mismatch = shapeMismatch(*item.dataset, other); !mismatch.empty()) return mismatch;
    // The views pair channels by their numbers, which must not pair two different channels.
    const ChannelPairing pairing = pairChannels(*item.dataset, other).value_or(ChannelPairing());
    for (const PairedGroup& group : pairing.groups)
        for (const auto& [own, theirs] : group.channels)
            if (own != theirs)
                return fmt::format("{} and {} have the channel {} in different places, so the views cannot "
                                   "pair them. The diff command pairs channels by name.",
                                   item.dataset->name, other.name, other.channelNames.at(theirs));
    return {};
}

}  // namespace texelscope
