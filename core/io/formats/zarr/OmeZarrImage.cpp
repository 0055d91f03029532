#include "core/io/formats/zarr/OmeZarrImage.h"

#include <fmt/format.h>

#include "core/base/Text.h"
#include "core/data/geometry/Units.h"
#include "core/io/arrays/MissingData.h"
#include "core/io/arrays/Variables.h"
#include "core/io/formats/zarr/ZarrArray.h"

namespace texelscope {
namespace {

/// One axis of an image, whose coordinate is `scale * index + translation` in its unit.
struct ZarrAxis {
    bool isCalibrated() const { return scale != 1 || !unit.empty() || translation != 0; }

    std::string name;
    std::string type;
    std::string unit;
    double scale = 1;
    double translation = 0;
};

std::string textAt(const nlohmann::json& object, std::string_view key) {
    return object.is_object() && object.contains(key) && object[key].is_string()
               ? object[key].get<std::string>()
               : "";
}

std::vector<ZarrAxis> axesOfImage(const nlohmann::json& image) {
    std::vector<ZarrAxis> axes;
    for (const nlohmann::json& axis : image.value("axes", nlohmann::json{"t", "c", "z", "y", "x"}))
        axes.push_back({lowercased((axis.is_string() ? axis : axis.at("name")).get<std::string>()),
                        textAt(axis, "type"), textAt(axis, "unit")});
    for (const nlohmann::json& owner : {image.at("datasets").at(0), image})
        for (const nlohmann::json& step : owner.value("coordinateTransformations", nlohmann::json::array()))
            for (std::size_t axis = 0; axis < axes.size(); ++axis) {
                const double scale = step.contains("scale") ? step["scale"].at(axis).get<double>() : 1;
                axes[axis].scale *= scale;
                axes[axis].translation =
                    (axes[axis].translation * scale) +
                    (step.contains("translation") ? step["translation"].at(axis).get<double>() : 0);
            }
    return axes;
}

/// The letters for an image's axes. An axis's type decides, and its name counts only where the type leaves a
/// choice.
std::string lettersOfImage(const std::vector<ZarrAxis>& axes) {
    std::string letters(axes.size(), ' ');
    const auto give = [&](std::size_t axis, std::string_view choices) {
        if (const std::size_t free = choices.find_first_not_of(letters);
            letters[axis] == ' ' && free != std::string_view::npos)
            letters[axis] = choices[free];
    };
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        const auto& [name, type, unit, scale, translation] = axes[axis];
        if (type == "time" || type == "channel") give(axis, type.substr(0, 1));
        if (isOneOf(name, type.empty() ? "t c z y x" : "z y x")) give(axis, name);
    }
    for (std::size_t axis = axes.size(); axis-- > 0;)
        if (axes[axis].type == "space" || axes[axis].type.empty()) give(axis, "xyz");
    for (std::size_t axis = axes.size(); axis-- > 0;) give(axis, "cbzt");
    return letters;
}

void applyZarrAxes(Dataset& dataset, const std::vector<ZarrAxis>& axes) {
    Geometry& geometry = dataset.geometry;
    bool hasSliceStep = false;
    for (int axis = 0; axis < 3; ++axis) {
        const std::size_t index = dataset.axes.find("xyz"[axis]);
        if (index == std::string::npos || !axes[index].isCalibrated()) continue;
        if (geometry.spacingAssumed) geometry.unit = unitSymbol(axes[index].unit);
        const double factor = lengthRatio(axes[index].unit, geometry.unit);
        geometry.setSpacing(axis, axes[index].scale * factor);
        geometry.origin[axis] = axes[index].translation * factor;
        hasSliceStep = axis == 2 && !axes[index].unit.empty();
    }
    if (!hasSliceStep && !geometry.unit.empty()) markSliceStepAssumed(dataset);

    const std::size_t index = dataset.axes.find('t');
    if (index == std::string::npos || !axes[index].isCalibrated()) return;
    for (std::int64_t frame = 0; frame < dataset.layout.frames; ++frame)
        dataset.frameTimes.push_back(axes[index].translation +
                                     (axes[index].scale * static_cast<double>(frame)));
    const std::optional<TimeUnit> known = timeUnitOf(axes[index].unit);
    dataset.timeUnit = known ? std::string(known->symbol) : axes[index].unit;
}

void applyOmero(Dataset& dataset, const nlohmann::json& omero) {
    const ScalarType type = dataset.layout.image.type;
    for (const nlohmann::json& channel : omero.value("channels", nlohmann::json::array())) {
        const std::string label = textAt(channel, "label");
        dataset.channelNames.push_back(label.empty() ? std::to_string(dataset.channelNames.size()) : label);
        ChannelDisplay& channelDisplay = dataset.channelDisplays.emplace_back();
        if (const std::string hex(trimmed(textAt(channel, "color"), "#")); hex.size() == 6)
            channelDisplay.colour = std::strtoul(hex.c_str(), nullptr, 16);
        if (const nlohmann::json window = channel.value("window", nlohmann::json::object());
            window.contains("start") && window.contains("end"))
            channelDisplay.window = {window["start"], window["end"]};
        // The format demands a window, so writers that know none give the range of the type.
        if (bytesOf(type) > 1 && channelDisplay.window == rangeOfType(type)) channelDisplay.window.reset();
    }
    dataset.channelDisplays.resize(dataset.layout.image.channels);
}

}  // namespace

Dataset omeZarrImage(const ZarrFiles& files, const std::string& group, const nlohmann::json& ome,
                     const OpenOptions& options) {
    const nlohmann::json& image = ome.at("multiscales").at(0);
    const std::vector<ZarrAxis> axes = axesOfImage(image);
    std::vector<Dataset> levels;
    for (const nlohmann::json& level : image.at("datasets")) {
        const std::string name = level.at("path");
        const ZarrNode node(files, pathIn(group, name));
        if (name.empty() || !node.isArray())
            throw BadData(fmt::format("its level \"{}\" is missing. Copy the whole folder again.", name));
        const ChunkedArray array = zarrArray(files, pathIn(group, name), node.description);
        if (typeOfZarrArray(node.description).isComplex)
            throw BadData(
                fmt::format("its image is of complex numbers. Open its level \"{}\" by itself.", name));
        // The first versions have no list of axes, and some of their writers leave out the leading ones.
        std::string letters = lettersOfImage(axes);
        if (!image.contains("axes") && array.shape.size() < letters.size())
            letters.erase(0, letters.size() - array.shape.size());
        levels.push_back(AxisChoice(array.shape, letters, options.axes).of(array));
    }
    Dataset dataset = pyramidOf(levels);
    if (dataset.axes.size() == axes.size()) applyZarrAxes(dataset, axes);
    const nlohmann::json own = image.value("metadata", nlohmann::json());
    dataset.valueUnit = textAt(own, "value_unit");
    dataset.kind = kindOfWord(textAt(own, valueKindAttribute));
    if (dataset.kind == ValueKind::Quantity && ome.contains("image-label")) dataset.kind = ValueKind::Labels;
    if (dataset.kind == ValueKind::Quantity || ome.contains("omero"))
        applyOmero(dataset, ome.value("omero", nlohmann::json::object()));
    return dataset;
}

}  // namespace texelscope
