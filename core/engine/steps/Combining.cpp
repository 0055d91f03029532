#include "core/engine/steps/Combining.h"
#include "core/base/Errors.h"
#include "core/base/Text.h"
#include "core/data/sources/Channels.h"
#include "core/data/sources/Conversion.h"
#include "core/engine/analysis/comparison/ChannelPairs.h"
#include "core/engine/graph/Formula.h"
#include "core/engine/steps/Common.h"
#include <fmt/format.h>
#include <numeric>

namespace texelscope {
namespace {

/// Gives a description the length and the place of another along an axis on which it has one texel.
void stretch(Dataset& description, const Dataset& other, int axis) {
    Geometry& geometry = description.geometry;
    const double ratio = lengthRatio(other.geometry.unit, geometry.unit);
    description.layout.image.size[axis] = other.layout.image.size[axis];
    description.coordinates.at(axis) = other.coordinates.at(axis);
    geometry.spacing[axis] = other.geometry.spacing[axis] * ratio;
    const Real3 shift =
        Transform{geometry.direction}.inverted().step((other.geometry.origin * ratio) - geometry.origin);
    geometry.origin = geometry.origin + (geometry.direction[axis] * shift[axis]);
}

std::string differenceOfGrids(const Node& one, const Node& other) {
    const Index3& size = one.layout().image.size;
    const Index3& wanted = other.layout().image.size;
    return size == wanted
               ? "their spacing, origin or direction differs"
               : fmt::format("one has {} texels, and the other {}", formatSize(size), formatSize(wanted));
}

bool hasLevelsOf(const Layout& own, const Layout& result) {
    return own.levels == result.levels && own.pyramid == result.pyramid &&
           own.image.size == result.image.size;
}

SharedNode buildChannel(const Step& step, const SharedNode& input, const NamedNodes& /*named*/) {
    const Dataset& own = input->description();
    const std::vector<int> channels =
        namingFile(own.name, [&] { return channelsNamed(own, step.word("index")); });
    Dataset description = withChannels(own, channels);
    describeAsStored(step, description);
    description.layout.image.type = own.valueType();
    description.rescale = {};
    return pointNode(step.filter->title, input, std::move(description), derivedBy(step, input),
                     {loadTerm(input, channels), needsDoubles(own), holdsWideIntegers(own)});
}

}  // namespace

void takeSeries(Dataset& description, const Dataset& other, const std::string& name) {
    if (description.layout.frames == 1 && other.layout.frames > 1)
        std::tie(description.frameTimes, description.timeUnit, description.calendar) =
            std::tie(other.frameTimes, other.timeUnit, other.calendar);
    for (const auto& [count, noun] :
         {std::pair(&Layout::frames, "frames"), {&Layout::layers, "layers"}, {&Layout::faces, "faces"}}) {
        std::int64_t& own = description.layout.*count;
        const std::int64_t theirs = other.layout.*count;
        if (own != theirs && own > 1 && theirs > 1)
            throw Error(fmt::format("{} has {} {}, and another input has {}. They need as many, or one.",
                                    name, theirs, noun, own));
        own = std::max(own, theirs);
    }
}

PairedImages pairByPosition(const std::vector<std::pair<std::string, SharedNode>>& images) {
    const auto& [primaryName, primary] = *std::ranges::max_element(images, {}, [](const auto& image) {
        const Dataset& own = image.second->description();
        return std::tuple(own.layout.image.size.product(), !own.geometry.originAssumed,
                          !own.geometry.spacingAssumed, own.layout.frames, image.first == "v",
                          image.first == firstInputName);
    });
    PairedImages paired{primary, primary->description()};
    Dataset& description = paired.description;
    for (const auto& [name, image] : images) {
        const std::optional<AxisOrder> order = broadcastOrderOf(image->description(), description);
        if (!order) {
            throw Error(fmt::format("{} and {} lie on different grids: {}. Bring one onto the other first, "
                                    "as with the steps regrid:from=other,like=input calc:expr=input-v.",
                                    name, primaryName, differenceOfGrids(*image, *primary)));
        }
        const Dataset& own = (paired.images[name] = inAxisOrder(image, *order))->description();
        for (int axis = 0; axis < 3; ++axis)
            if (own.layout.image.size[axis] > description.layout.image.size[axis])
                stretch(description, own, axis);
        takeSeries(description, own, name);
    }
    if (!std::ranges::all_of(paired.images, [&](const auto& image) {
            return hasLevelsOf(image.second->layout(), description.layout);
        }))
        dropCoarserLevels(description.layout);
    description.layout.checkedBytes();
    return paired;
}

SharedNode fittedTo(const std::pair<std::string, SharedNode>& grid,
                    const std::pair<std::string, SharedNode>& image) {
    const Dataset& wanted = grid.second->description();
    Dataset series = wanted;
    takeSeries(series, image.second->description(), image.first);
    const std::optional<AxisOrder> order = broadcastOrderOf(image.second->description(), wanted);
    if (!order)
        throw Error(fmt::format(
            "{} and {} lie on different grids: {}. Bring one onto the other with the step regrid.",
            image.first, grid.first, differenceOfGrids(*image.second, *grid.second)));
    SharedNode ordered = inAxisOrder(image.second, *order);
    const Index3& size = wanted.layout.image.size;
    const Dataset& own = ordered->description();
    if (own.layout.image.size == size) return ordered;
    if (!Region::whole(size).contains(own.layout.image.region()))
        throw Error(fmt::format("{} would have to shrink from {} texels to the {} of {}.", image.first,
                                formatSize(own.layout.image.size), formatSize(size), grid.first));
    Dataset description = own;
    dropCoarserLevels(description.layout);
    std::tie(description.layout.image.size, description.geometry, description.coordinates) =
        std::tie(size, wanted.geometry, wanted.coordinates);
    description.layout.image.type = own.valueType();
    description.rescale = {};
    return pointNode("Repeat", ordered, std::move(description), ordered->derivation(),
                     {loadTerm(ordered), needsDoubles(own), holdsWideIntegers(own)});
}

std::vector<int> channelsLike(const Dataset& image, const Dataset& leader, std::string_view name) {
    std::vector<int> channels(leader.layout.image.channels);
    if (image.layout.image.channels == 1) return channels;
    if (image.layout.image.channels != leader.layout.image.channels)
        throw Error(fmt::format("{0} has {1} channels, and another input has {2}. They need as many, or one. "
                                "Pick a channel as in {0}[0], or several with the step channel.",
                                name, image.layout.image.channels, channels.size()));
    std::iota(channels.begin(), channels.end(), 0);
    const ChannelPairing pairing = pairChannels(image, leader).value();
    if (!pairing.unpaired.empty() && std::ranges::any_of(pairing.groups, [](const PairedGroup& group) {
            return std::ranges::any_of(group.channels,
                                       [](const ChannelPair& pair) { return pair.own != pair.reference; });
        }))
        throw Error(fmt::format("the channels of {} ({}) do not pair with those of another input ({}). Put "
                                "them in order with the step channel.",
                                name, listOfNames(image.channelNames), listOfNames(leader.channelNames)));
    for (const PairedGroup& group : pairing.groups)
        for (const auto& [own, theirs] : group.channels) channels[theirs] = own;
    return channels;
}

std::vector<Filter> combiningFilters() {
    return {calcFilter(),
            {"channel",
             "Channel",
             "Picks channels, in any order",
             {{.key = "index",
               .label = "Channels",
               .help = "Indices from 0, as in 2x1x0, or names",
               .initial = std::string("0"),
               .meaning = Parameter::Meaning::Channels}},
             buildChannel},
            projectFilter()};
}

}  // namespace texelscope
