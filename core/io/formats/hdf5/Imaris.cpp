#include "core/io/formats/hdf5/Imaris.h"

#include <fmt/ranges.h>

#include <chrono>
#include <map>
#include <mutex>

#include "core/base/Text.h"

namespace texelscope {
namespace {

/// Reads the chunks of one region, and opens only the arrays that those lie in.
class ImarisReader {
public:
    ImarisReader(std::shared_ptr<const std::vector<ChunkedArray>> arrays, std::int64_t channels)
        : m_arrays(std::move(arrays)), m_channels(channels) {}

    void read(const Shape& place, WritableBytes out) {
        const std::int64_t index = (place[0] * m_channels) + place[1];
        std::unique_lock lock(m_mutex);
        ChunkedArray::ReadChunk& reader = m_readers[index];
        if (!reader) reader = m_arrays->at(index).open();
        lock.unlock();
        reader({place.begin() + 2, place.end()}, out);
    }

private:
    std::shared_ptr<const std::vector<ChunkedArray>> m_arrays;
    std::int64_t m_channels;
    std::mutex m_mutex;
    std::map<std::int64_t, ChunkedArray::ReadChunk> m_readers;
};

/// Parses a time such as "2020-01-31 12:30:00.250" into seconds.
std::optional<double> secondsOfDate(std::string_view text) {
    const std::vector<double> parts =
        numbersOf({.text = fmt::format("{}", fmt::join(splitWords(text, " -:"), " "))});
    if (parts.size() != 6 ||
        !std::ranges::all_of(parts, [](double part) { return part >= 0 && part < 10000; }))
        return std::nullopt;
    const std::chrono::sys_days day = std::chrono::year(static_cast<int>(parts[0])) /
                                      static_cast<int>(parts[1]) / static_cast<int>(parts[2]);
    return (86400 * static_cast<double>(day.time_since_epoch().count())) + (3600 * parts[3]) +
           (60 * parts[4]) + parts[5];
}

class ImarisFile {
public:
    explicit ImarisFile(const VariableSet& set) {
        for (const Variable& variable : set.variables) m_arrays.emplace(variable.name, &variable.array);
        for (const MetadataEntry& entry : set.metadata) m_attributes.emplace(entry.key, entry.value);
    }

    bool has(std::int64_t level, std::int64_t frame, std::int64_t channel) const {
        return m_arrays.contains(groupOf(level, frame, channel) + "/Data");
    }

    /// One level as an array with the axes t, c, z, y and x.
    ChunkedArray arrayOf(std::int64_t level) const {
        std::int64_t frames = 1;
        std::int64_t channels = 1;
        while (has(0, frames, 0)) ++frames;
        while (has(0, 0, channels)) ++channels;
        const auto arrays = std::make_shared<std::vector<ChunkedArray>>();
        for (std::int64_t index = 0; index < frames * channels; ++index) {
            const std::string name = groupOf(level, index / channels, index % channels) + "/Data";
            if (!m_arrays.contains(name))
                throw BadData(fmt::format("its array \"{}\" is missing or damaged.", name));
            const ChunkedArray& own = arrays->emplace_back(*m_arrays.at(name));
            const ChunkedArray& first = arrays->front();
            if (own.shape.size() != 3 || std::tie(own.shape, own.chunk, own.type, own.bigEndian) !=
                                             std::tie(first.shape, first.chunk, first.type, first.bigEndian))
                throw BadData("its channels and times differ in size or type.");
        }
        ChunkedArray whole = arrays->front();
        for (std::size_t axis = 0; axis < 3; ++axis)
            whole.shape[axis] = lengthOf(level, "ZYX"[axis], whole.shape[axis]);
        whole.shape.insert(whole.shape.begin(), {frames, channels});
        whole.chunk.insert(whole.chunk.begin(), {1, 1});
        whole.open = [=] {
            return std::bind_front(&ImarisReader::read, std::make_shared<ImarisReader>(arrays, channels));
        };
        return whole;
    }

    /// Takes the geometry from the file's extent, which runs from the edge of the first voxel to that of the
    /// last.
    void describeGeometry(Dataset& dataset) const {
        Geometry& geometry = dataset.geometry;
        for (int axis = 0; axis < 3; ++axis) {
            const std::vector<double> low = numbers(fmt::format("DataSetInfo/Image/ExtMin{}", axis));
            const std::vector<double> high = numbers(fmt::format("DataSetInfo/Image/ExtMax{}", axis));
            if (low.empty() || high.empty()) continue;
            const double step = (high[0] - low[0]) / static_cast<double>(dataset.layout.image.size[axis]);
            geometry.setSpacing(axis, step);
            geometry.origin[axis] = low[0] + (step / 2);
            geometry.originAssumed = false;
        }
        const std::string unit = text("DataSetInfo/Image/Unit");
        if (!geometry.spacingAssumed) geometry.unit = unit.empty() ? "µm" : unitSymbol(unit);
    }

    void describeChannels(Dataset& dataset) const {
        for (std::int64_t channel = 0; channel < dataset.layout.image.channels; ++channel) {
            const std::string group = fmt::format("DataSetInfo/Channel {}/", channel);
            const std::string name = text(group + "Name");
            dataset.channelNames.push_back(
                name.empty() || name.starts_with("(name not") ? std::to_string(channel) : name);
            ChannelDisplay& channelDisplay = dataset.channelDisplays.emplace_back();
            if (const std::vector<double> colour = numbers(group + "Color"); colour.size() == 3)
                for (const double part : colour)
                    channelDisplay.colour = (channelDisplay.colour.value_or(0) << 8U) |
                                            std::lround(255 * std::clamp(part, 0.0, 1.0));
            if (const std::vector<double> range = numbers(group + "ColorRange");
                range.size() == 2 && range[0] < range[1])
                channelDisplay.window = {range[0], range[1]};
        }
    }

    void describeTimes(Dataset& dataset) const {
        std::vector<double> times;
        for (std::int64_t frame = 1; frame <= dataset.layout.frames; ++frame) {
            const auto time = secondsOfDate(text(fmt::format("DataSetInfo/TimeInfo/TimePoint{}", frame)));
            if (!time || (!times.empty() && *time <= times.back())) return;
            times.push_back(*time);
        }
        if (times.size() < 2) return;
        for (const double time : times)
            dataset.frameTimes.push_back(std::round(1000 * (time - times.front())) / 1000);
        dataset.timeUnit = "s";
    }

private:
    static std::string groupOf(std::int64_t level, std::int64_t frame, std::int64_t channel) {
        return fmt::format("DataSet/ResolutionLevel {}/TimePoint {}/Channel {}", level, frame, channel);
    }

    std::string text(const std::string& key) const {
        const auto found = m_attributes.find("file/" + key);
        return found == m_attributes.end() ? "" : found->second;
    }

    std::vector<double> numbers(const std::string& key) const { return numbersOf({.text = text(key)}); }

    std::int64_t lengthOf(std::int64_t level, char axis, std::int64_t padded) const {
        std::string stated = text(groupOf(level, 0, 0) + "/ImageSize" + axis);
        if (stated.empty() && level == 0) stated = text(std::string("DataSetInfo/Image/") + axis);
        const std::int64_t length = parseInteger(stated, fmt::format("its size along {}", axis));
        if (length > padded) throw BadData("its arrays are smaller than its image.");
        return length;
    }

    std::map<std::string, const ChunkedArray*> m_arrays;
    std::map<std::string, std::string> m_attributes;
};

}  // namespace

std::optional<Dataset> imarisImageOf(const VariableSet& set, const OpenOptions& options) {
    if (std::ranges::count(set.variables, "DataSet/ResolutionLevel 0/TimePoint 0/Channel 0/Data",
                           &Variable::name) == 0)
        return std::nullopt;
    // A time or a channel that was skipped would leave a smaller image that looks whole.
    for (const SkippedVariable& variable : set.skipped)
        if (variable.name.starts_with("DataSet/ResolutionLevel 0/")) throw BadData(variable.warning.text);
    const ImarisFile file(set);
    std::vector<Dataset> levels;
    while (file.has(std::ssize(levels), 0, 0)) {
        const ChunkedArray array = file.arrayOf(std::ssize(levels));
        levels.push_back(AxisChoice(array.shape, "tczyx", options.axes).of(array));
    }
    Dataset dataset = pyramidOf(levels);
    file.describeGeometry(dataset);
    file.describeChannels(dataset);
    file.describeTimes(dataset);
    std::ranges::copy_if(set.metadata, std::back_inserter(dataset.metadata),
                         [](const MetadataEntry& entry) { return !entry.key.starts_with("file/DataSet/"); });
    return dataset;
}

}  // namespace texelscope
