#include "app/MatchingPart.h"

#include "core/data/geometry/Alignment.h"
#include "core/data/sources/Channels.h"

#include <fmt/format.h>

#include "core/engine/analysis/comparison/ChannelPairs.h"
#include <algorithm>
#include <cmath>

namespace texelscope {
namespace {

/// An axis of the main input, and the axis of the other input that runs along it.
struct AxisPair {
    int own = 0;
    int other = 0;
    bool isReversed = false;
};

/// The main input's grid, in which some axes take the other input's length and place. Each bit of `broadcast`
/// stands for an axis.
Dataset broadcastGrid(Dataset grid, const Dataset& other, unsigned broadcast) {
    const double ratio = lengthRatio(other.geometry.unit, grid.geometry.unit);
    for (int axis = 0; axis < 3; ++axis) {
        if ((broadcast >> axis & 1U) == 0) continue;
        Geometry& geometry = grid.geometry;
        std::int64_t& length = grid.layout.image.size[axis];
        length = length == 1 ? other.layout.image.size[axis] : 1;
        grid.coordinates.at(axis) = length == 1 ? nullptr : other.coordinates.at(axis);
        if (length > 1) geometry.spacing[axis] = other.geometry.spacing[axis] * ratio;
        const Real3& direction = geometry.direction[axis];
        geometry.origin = geometry.origin +
                          (direction * ((other.geometry.origin * ratio) - geometry.origin).dot(direction));
    }
    return grid;
}

AxisPair pairAlong(int axis, const Dataset& other, const Dataset& input) {
    const auto cosine = [&](int own) {
        return other.geometry.direction[own].dot(input.geometry.direction[axis]);
    };
    const int nearest = std::ranges::max({0, 1, 2}, {}, [&](int own) { return std::abs(cosine(own)); });
    return {axis, nearest, cosine(nearest) < 0};
}

/// The axes that two inputs share, without those that broadcast. Nothing if their grids differ.
std::optional<std::vector<AxisPair>> sharedAxes(const Dataset& other, const Dataset& input) {
    for (unsigned broadcast = 0; broadcast < 8; ++broadcast) {
        const Dataset grid = broadcastGrid(input, other, broadcast);
        const GridRelation relation = relationOf(grid, other);
        const bool isReordered = relation == GridRelation::Reordered;
        if (relation == GridRelation::Different ||
            (!isReordered && grid.layout.image.size != other.layout.image.size))
            continue;
        std::vector<AxisPair> pairs;
        for (int axis = 0; axis < 3; ++axis)
            if ((broadcast >> axis & 1U) == 0 && input.layout.image.size[axis] > 1)
                pairs.push_back(isReordered ? pairAlong(axis, other, input) : AxisPair{axis, axis});
        return pairs;
    }
    return std::nullopt;
}

std::optional<Region> matchingRegion(const Dataset& other, const Dataset& input, const Region& region) {
    const std::optional<std::vector<AxisPair>> pairs = sharedAxes(other, input);
    if (!pairs) return std::nullopt;
    Region result = other.layout.image.region();
    for (const AxisPair& pair : *pairs) {
        const std::int64_t length = input.layout.image.size[pair.own];
        const std::int64_t begin = region.begin[pair.own];
        const std::int64_t end = std::min(region.end[pair.own], length);
        result.begin[pair.other] = pair.isReversed ? length - end : begin;
        result.end[pair.other] = pair.isReversed ? length - begin : end;
    }
    return result;
}

/// The list that picks the partners of some channels, as `diff` pairs them. Nothing if the inputs have no
/// name in common and differ in their number of channels. Throws BadData if they share names, but not that of
/// a chosen channel.
std::optional<std::string> matchingChannels(const Dataset& other, const Dataset& input,
                                            const std::string& list) {
    std::map<int, int> partners;
    const ChannelPairing pairing = pairChannels(other, input).value_or(ChannelPairing());
    for (const PairedGroup& group : pairing.groups)
        for (const auto& [own, theirs] : group.channels) partners[theirs] = own;
    if (partners.empty() && other.layout.image.channels != input.layout.image.channels) return std::nullopt;
    std::vector<int> channels = channelsNamed(input, list);
    for (int& channel : channels) {
        if (partners.empty()) break;
        if (!partners.contains(channel))
            throw BadData(fmt::format("it has no channel {}, which --channels picks of the main input.",
                                      input.channelNames.at(channel)));
        channel = partners[channel];
    }
    return fmt::format("{}", fmt::join(channels, ","));
}

}  // namespace

MatchingPart matchingPart(const Dataset& other, const Dataset& input, const Selection& selection) {
    MatchingPart part;
    const auto hasAsMany = [&](std::string_view option, std::string_view nouns, std::int64_t count,
                               std::int64_t wanted) {
        if (count > 1 && wanted > 1 && count != wanted)
            part.warnings.push_back(
                {WarningKind::Skipped,
                 fmt::format("It has {} {} and the main input has {}, so {} has not cut it.", count, nouns,
                             wanted, option)});
        return count > 1 && count == wanted;
    };
    const Layout& own = other.layout;
    const Layout& theirs = input.layout;
    Selection& cut = part.selection;
    if (selection.frame && hasAsMany("--frame", "frames", own.frames, theirs.frames))
        cut.frame = selection.frame;
    if (selection.layer && hasAsMany("--layer", "layers", own.layers, theirs.layers))
        cut.layer = selection.layer;
    if (selection.face && hasAsMany("--face", "faces", own.faces, theirs.faces)) cut.face = selection.face;
    // Two pyramids may end at different levels. The steps refuse levels of different sizes.
    if (selection.level && *selection.level < own.levels) cut.level = selection.level;
    if (selection.channels && own.image.channels > 1)
        cut.channels = matchingChannels(other, input, *selection.channels);
    if (selection.channels && !cut.channels)
        hasAsMany("--channels", "channels", own.image.channels, theirs.image.channels);
    if (!selection.region) return part;

    cut.region = matchingRegion(selected(other, {.level = cut.level}),
                                selected(input, {.level = selection.level}), *selection.region);
    // Where both origins are known, the steps go by position and refuse what does not line up. A single slice
    // is the exception, since it broadcasts.
    const Index3 left = selected(input, selection).layout.image.size;
    const bool isFlattened = std::ranges::any_of(
        std::array{0, 1, 2}, [&](int axis) { return left[axis] == 1 && theirs.image.size[axis] > 1; });
    if (!cut.region && (isFlattened || other.geometry.originAssumed || input.geometry.originAssumed))
        part.warnings.push_back(
            {WarningKind::Skipped, "It is not on the main input's grid, so --region has not cut it."});
    return part;
}

bool sharesIndices(const Dataset& other, const Dataset& input) {
    const std::optional<std::vector<AxisPair>> pairs = sharedAxes(other, input);
    return pairs && std::ranges::all_of(*pairs, [](const AxisPair& pair) {
               return pair.own == pair.other && !pair.isReversed;
           });
}

}  // namespace texelscope
