#include "core/data/sources/Channels.h"

#include "core/base/HostBudget.h"
#include "core/base/Text.h"
#include "core/data/ChannelGroups.h"
#include "core/data/FileHeader.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstring>
#include <numeric>

namespace texelscope {
namespace {

class ChannelSource final : public Source {
public:
    ChannelSource(const Dataset& whole, std::vector<int> channels)
        : m_whole(whole.source), m_shape(whole.layout.image), m_channels(std::move(channels)) {}

    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override {
        // A few channels of many must not take the memory of all, so the region is read in slabs.
        const std::int64_t slabBytes = std::min<std::int64_t>(64 << 20, hostBudget() / 8);
        const std::int64_t pickedBytes = std::ssize(m_channels) * bytesOf(m_shape.type);
        for (const Region& slab :
             splitIntoSlabs(region, std::max<std::int64_t>(slabBytes / m_shape.texelBytes(), 1))) {
            const HostBuffer texels(slab.texels() * m_shape.texelBytes());
            m_whole->read(subresource, slab, texels.bytes());
            pick(texels.data(), slab.texels(), &out[region.offsetOf(slab.begin) * pickedBytes]);
        }
    }
    void prepare(const Task& task) const override { m_whole->prepare(task); }
    bool isSequential() const override { return m_whole->isSequential(); }
    Index3 chunkSize() const override { return m_whole->chunkSize(); }
    std::string fingerprint() const override {
        const std::string whole = m_whole->fingerprint();
        return whole.empty() ? whole : fmt::format("{} channels {}", whole, fmt::join(m_channels, ","));
    }

private:
    void pick(const std::byte* from, std::int64_t count, std::byte* to) const {
        const std::int64_t valueBytes = bytesOf(m_shape.type);
        const std::int64_t texelBytes = m_shape.texelBytes();
        tbb::parallel_for(tbb::blocked_range<std::int64_t>(0, count, 1 << 14), [&](const auto& range) {
            std::byte* next = to + (range.begin() * std::ssize(m_channels) * valueBytes);
            for (std::int64_t texel = range.begin(); texel < range.end(); ++texel)
                for (const int channel : m_channels) {
                    std::memcpy(next, from + (texel * texelBytes) + (channel * valueBytes), valueBytes);
                    next += valueBytes;
                }
        });
    }

    std::shared_ptr<const Source> m_whole;
    ImageShape m_shape;
    std::vector<int> m_channels;
};

/// The channels of a channel's name, a group's or a layer's. Empty if the dataset has no such name.
std::vector<int> channelsCalled(const Dataset& dataset, std::string_view name) {
    const std::vector<std::string>& names = dataset.channelNames;
    if (const auto found = std::ranges::find(names, name); found != names.end())
        return {static_cast<int>(found - names.begin())};
    for (ChannelGroup& group : channelGroups(dataset)) {
        // The group RGBA also answers to RGB, which leaves alpha out.
        if (group.alpha && group.name == std::string(name) + 'A') return group.colour;
        if (group.name != name) continue;
        if (group.alpha) group.colour.push_back(*group.alpha);
        return group.colour;
    }
    std::vector<int> layer;
    for (int channel = 0; channel < std::ssize(names); ++channel)
        if (names[channel].starts_with(std::string(name) + '.')) layer.push_back(channel);
    return layer;
}

/// The channels of one entry of a list. An index comes before a name, since channels that have been reordered
/// keep their old numbers as names.
std::vector<int> channelsOfEntry(const Dataset& dataset, std::string_view entry) {
    if (const auto index = toNumber<int>(entry);
        index && *index >= 0 && *index < dataset.layout.image.channels)
        return {*index};
    return entry.empty() ? std::vector<int>() : channelsCalled(dataset, entry);
}

/// The channels of entries that have an x between them. Empty unless the dataset has them all.
std::vector<int> channelsOfRun(const Dataset& dataset, std::string_view run) {
    std::vector<int> channels;
    for (const std::string_view entry : splitAt(run, "x")) {
        const std::vector<int> more = channelsOfEntry(dataset, entry);
        if (more.empty()) return {};
        channels.insert(channels.end(), more.begin(), more.end());
    }
    return channels;
}

bool isInStoredOrder(const std::vector<int>& channels) {
    std::vector<int> first(channels.size());
    std::iota(first.begin(), first.end(), 0);
    return channels == first;
}

/// Keeps what a dataset says about its colours as far as that is true of the picked channels.
void describeColours(Dataset& part, const Dataset& dataset, const std::vector<int>& channels) {
    bool isPicture = false;
    bool hasAlpha = false;
    bool isAllColour = false;
    for (const ChannelGroup& group : channelGroups(dataset)) {
        const std::size_t count = group.colour.size();
        const auto isColour = [&](int channel) { return std::ranges::count(group.colour, channel) > 0; };
        isAllColour = isAllColour || std::ranges::all_of(channels, isColour);
        if (channels.size() < count ||
            !std::is_permutation(group.colour.begin(), group.colour.end(), channels.begin()))
            continue;
        isPicture = true;
        hasAlpha = channels.size() > count && channels[count] == group.alpha;
    }
    const Encoding& encoding = dataset.encoding;
    part.isColour = dataset.isColour && isPicture;
    part.encoding = {.normalised = encoding.normalised,
                     .srgb = encoding.srgb && (isPicture || isAllColour),
                     .linearLight = encoding.linearLight && (isPicture || isAllColour),
                     .premultiplied = encoding.premultiplied && hasAlpha,
                     .primaries = isPicture ? encoding.primaries : std::nullopt,
                     .statesPrimaries = isPicture && encoding.statesPrimaries,
                     .fields = encoding.fields};
    // A colour profile describes the whole colour, and is wrong for a part of it.
    if (!isPicture)
        std::erase_if(part.encoding.fields, [](const HeaderField& field) { return field.type == "ICC"; });
}

}  // namespace

std::vector<int> channelsNamed(const Dataset& dataset, std::string_view list) {
    // A name may itself hold a comma or an x.
    std::vector<int> channels = channelsOfEntry(dataset, trimmed(list));
    if (!channels.empty()) return channels;
    for (const std::string_view entry : splitAt(list, ",")) {
        std::vector<int> more = channelsOfEntry(dataset, entry);
        if (more.empty()) more = channelsOfRun(dataset, entry);
        if (more.empty())
            throw BadData(
                fmt::format("it has no channel \"{}\". Give an index from 0 to {}, or choose from: {}.",
                            entry, dataset.layout.image.channels - 1, listOfNames(dataset.channelNames)));
        channels.insert(channels.end(), more.begin(), more.end());
        if (std::ssize(channels) > maxChannels)
            throw BadData(fmt::format("the list picks too many channels. The limit is {}.", maxChannels));
    }
    if (channels.empty()) throw BadData("the list of channels is empty.");
    return channels;
}

Dataset withChannels(const Dataset& dataset, const std::vector<int>& channels) {
    if (std::ssize(channels) == dataset.layout.image.channels && isInStoredOrder(channels)) return dataset;
    Dataset part = dataset;
    part.layout.image.channels = std::ssize(channels);
    part.channelNames.clear();
    part.channelDisplays.clear();
    for (const int channel : channels) {
        part.channelNames.push_back(dataset.channelNames.at(channel));
        if (!dataset.channelDisplays.empty())
            part.channelDisplays.push_back(dataset.channelDisplays.at(channel));
    }
    describeColours(part, dataset, channels);
    if (channels.size() < 2 || !isInStoredOrder(channels)) part.componentAxes = Dataset().componentAxes;
    // Writers tell by the number of channels whether a file's header and its notes on each channel still
    // apply.
    if (part.fileHeader && part.fileHeader->layout.image.channels == part.layout.image.channels) {
        part.fileHeader.reset();
        part.metadata.clear();
    }
    if (dataset.source) part.source = std::make_shared<ChannelSource>(dataset, channels);
    return part;
}

}  // namespace texelscope
