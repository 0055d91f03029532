#include "core/base/Text.h"
#include "core/io/arrays/ChunkedArray.h"
#include "core/io/arrays/MissingData.h"
#include "core/io/formats/Formats.h"
#include "core/io/formats/czi/CziScene.h"

#include <fmt/format.h>
#include <pugixml.hpp>

namespace texelscope {
namespace {

std::optional<double> cziNumberIn(const pugi::xml_node& node) {
    const std::optional<double> number = toNumber<double>(trimmed(node.child_value()));
    return number && std::isfinite(*number) ? number : std::nullopt;
}

pugi::xml_node cziChannelIn(const pugi::xml_node& list, std::int64_t index) {
    for (const pugi::xml_node channel : list.children("Channel"))
        if (index-- == 0) return channel;
    return {};
}

/// How one sample of a channel is to be shown, by the channel's own node and that of its display settings.
ChannelDisplay cziDisplayOf(const pugi::xml_node& own, const pugi::xml_node& shown, ScalarType type,
                            char sample) {
    ChannelDisplay display;
    // The ends of the window are fractions of the type's range. ZEN leaves out a low end of 0.
    const double top = isFloat(type) ? 0 : rangeOfType(type).high;
    const ValueRange window{top * cziNumberIn(shown.child("Low")).value_or(0),
                            top * cziNumberIn(shown.child("High")).value_or(0)};
    if (window.high > window.low && window != ValueRange{0, top}) display.window = window;
    const std::string colour = shown.child("Color").text().as_string(own.child_value("Color"));
    if (const std::size_t primary = std::string_view("BGR").find(sample); primary != std::string_view::npos)
        display.colour = 0xffU << (8 * primary);
    else if (std::string_view(shown.child_value("ColorMode")) == "None")
        display.colour = 0xffffff;
    else if (colour.starts_with('#') && colour.size() >= 7)
        display.colour = std::strtoul(colour.substr(colour.size() - 6).c_str(), nullptr, 16);
    return display;
}

/// Adds each text below a node to the metadata. Nodes of one name are told apart by their names or ids.
void addCziTexts(std::vector<MetadataEntry>& metadata, const pugi::xml_node& node, const std::string& path) {
    constexpr std::size_t mostEntries = 2000;
    constexpr std::size_t longestPath = 300;
    for (const pugi::xml_node child : node.children()) {
        if (metadata.size() >= mostEntries || path.size() > longestPath) return;
        const std::string name = child.attribute("Name").as_string(child.attribute("Id").as_string());
        if (child.type() == pugi::node_pcdata)
            metadata.push_back({path, child.value()});
        else if (child.type() == pugi::node_element)
            addCziTexts(metadata, child,
                        fmt::format("{}{}{}{}{}", path, path.empty() ? "" : "/", child.name(),
                                    name.empty() ? "" : " ", name));
    }
}

/// Gives datasets what the file's XML and attachments say.
class CziDescription {
public:
    explicit CziDescription(const CziFile& file) : m_stamps(file.timeStamps()) {
        const std::string text = file.metadata();
        if (const pugi::xml_parse_result result = m_document.load_string(text.c_str());
            !result && !text.empty())
            throw BadData(fmt::format("its metadata is damaged: {}.", result.description()));
        m_root = m_document.first_element_by_path("ImageDocument/Metadata");
        m_dimensions = m_root.first_element_by_path("Information/Image/Dimensions");
        addCziTexts(m_texts, m_root.child("Information"), {});
    }

    std::string nameOfScene(std::int64_t index) const {
        const pugi::xml_node scene =
            m_dimensions.first_element_by_path("S/Scenes")
                .find_child_by_attribute("Scene", "Index", std::to_string(index).c_str());
        const std::string name = scene.attribute("Name").as_string();
        return name.empty() ? fmt::format("scene {}", index) : name;
    }

    Dataset datasetOf(const std::shared_ptr<const CziScene>& scene) const {
        Dataset dataset{.layout = scene->layout(), .metadata = m_texts, .source = scene};
        place(dataset, *scene);
        describeChannels(dataset, *scene);
        if (dataset.layout.frames > 1) time(dataset, scene->firstFrame());
        const std::vector<std::string> layers = scene->layerNames();
        for (std::size_t layer = 0; layer < layers.size() && layers.size() > 1; ++layer)
            dataset.metadata.push_back({fmt::format("layers/{}", layer), layers[layer].empty()
                                                                             ? "the first of each dimension"
                                                                             : layers[layer]});
        return dataset;
    }

private:
    void place(Dataset& dataset, const CziScene& scene) const {
        constexpr double micrometres = 1e6;
        Geometry& geometry = dataset.geometry;
        const pugi::xml_node items = m_root.first_element_by_path("Scaling/Items");
        bool hasSliceStep = false;
        for (int axis = 0; axis < 3; ++axis) {
            const double metres =
                cziNumberIn(
                    items.find_child_by_attribute("Distance", "Id", std::array{"X", "Y", "Z"}.at(axis))
                        .child("Value"))
                    .value_or(0);
            if (metres <= 0) continue;
            geometry.setSpacing(axis, micrometres * metres * (axis < 2 ? scene.scale() : 1));
            geometry.origin[axis] = geometry.spacing[axis] * static_cast<double>(scene.corner()[axis]);
            geometry.unit = "µm";
            hasSliceStep = axis == 2;
        }
        if (!hasSliceStep) markSliceStepAssumed(dataset);
    }

    void describeChannels(Dataset& dataset, const CziScene& scene) const {
        const std::string_view only =
            scene.channels().size() == 1 ? scene.channels().begin()->second.pixels.samples : "";
        dataset.isColour = std::ranges::all_of(scene.channels(), [](const auto& channel) {
            return channel.second.pixels.samples.starts_with("RGB");
        });
        if (only == "ri") dataset.channelNames = {"real", "imaginary"};
        if (only.size() > 1) return;
        for (const auto& [index, channel] : scene.channels()) {
            const pugi::xml_node own = cziChannelIn(m_dimensions.child("Channels"), index);
            const pugi::xml_node shown =
                cziChannelIn(m_root.first_element_by_path("DisplaySetting/Channels"), index);
            std::string name = own.attribute("Name").as_string(shown.attribute("Name").as_string());
            if (name.empty()) name = std::to_string(index);
            for (const char sample : channel.pixels.samples) {
                dataset.channelNames.push_back(sample == 'v' ? name : fmt::format("{}.{}", name, sample));
                // Several colour pictures are shown one at a time, and not as a composite.
                if (!dataset.isColour)
                    dataset.channelDisplays.push_back(cziDisplayOf(own, shown, channel.pixels.type, sample));
            }
        }
    }

    void time(Dataset& dataset, std::int64_t first) const {
        const std::int64_t frames = dataset.layout.frames;
        const double step =
            cziNumberIn(m_dimensions.first_element_by_path("T/Positions/Interval/Increment")).value_or(0);
        const auto rises = [](const std::vector<double>& times) {
            return std::ranges::adjacent_find(times, std::not_fn(std::less())) == times.end() &&
                   std::isfinite(times.back() - times.front());
        };
        const bool hasStamps = first >= 0 && std::ssize(m_stamps) >= first + frames && rises(m_stamps);
        if (!hasStamps && step <= 0) return;
        for (std::int64_t frame = first; frame < first + frames; ++frame)
            dataset.frameTimes.push_back(hasStamps ? m_stamps[frame] - m_stamps.front()
                                                   : step * static_cast<double>(frame));
        dataset.timeUnit = "s";
    }

    std::vector<double> m_stamps;
    pugi::xml_document m_document;
    pugi::xml_node m_root;
    pugi::xml_node m_dimensions;
    std::vector<MetadataEntry> m_texts;
};

std::vector<Dataset> openCzi(const SharedFile& file, const OpenOptions& /*options*/) {
    const CziFile czi(file);
    std::map<std::int64_t, std::vector<CziSubblock>> scenes;
    for (CziSubblock& subblock : czi.subblocks())
        scenes[subblock.along('S').start].push_back(std::move(subblock));
    if (scenes.empty()) throw BadData("it holds no image.");
    const CziDescription description(czi);
    std::vector<Dataset> datasets;
    for (auto& [index, subblocks] : scenes) {
        datasets.push_back(description.datasetOf(std::make_shared<const CziScene>(std::move(subblocks))));
        if (scenes.size() > 1) datasets.back().name = description.nameOfScene(index);
    }
    return datasets;
}

}  // namespace

Format cziFormat() {
    return {
        .name = "CZI",
        .extensions = {"czi"},
        .recognises = [](const SharedFile&, std::string_view head) { return head.starts_with("ZISRAWFILE"); },
        .open = openCzi,
        .prefersFirst = true};
}

}  // namespace texelscope
