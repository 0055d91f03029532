#include "core/io/zarr/Zarr.h"

#include <set>

#include "core/data/Text.h"
#include "core/io/Open.h"
#include "core/io/arrays/Variables.h"
#include "core/io/formats/Formats.h"
#include "core/io/zarr/FurtherContent.h"
#include "core/io/zarr/ZarrArray.h"

namespace texelscope {
namespace {

constexpr std::array zarrMarkers{"zarr.json", ".zarray", ".zgroup"};

/// An array or a group.
struct ZarrNode {
    explicit ZarrNode(const std::filesystem::path& folder) : description(readJson(folder / "zarr.json")) {
        if (description.is_null()) description = readJson(folder / ".zarray");
        attributes =
            description.contains("attributes") ? description["attributes"] : readJson(folder / ".zattrs");
        if (!attributes.is_object()) attributes = nlohmann::json::object();
    }

    bool isArray() const { return description.contains("shape"); }

    nlohmann::json description;
    nlohmann::json attributes;
};

/// Nested values get names with slashes.
void flattenInto(Attributes& all, const std::string& name, const nlohmann::json& value) {
    constexpr std::size_t longestName = 500;
    if (!value.is_null() && !value.empty() &&
        std::ranges::all_of(value, [](const auto& each) { return each.is_number(); }) && !value.is_object()) {
        all.push_back(
            {name,
             {},
             value.is_array() ? value.get<std::vector<double>>() : std::vector{value.get<double>()}});
    } else if (value.is_structured()) {
        for (const auto& item : value.items())
            if (name.size() < longestName)
                flattenInto(all, name.empty() ? item.key() : name + '/' + item.key(), item.value());
    } else {
        all.push_back({name, value.is_string() ? value.get<std::string>() : value.dump()});
    }
}

Attributes attributesOfJson(const nlohmann::json& attributes) {
    Attributes all;
    flattenInto(all, {}, attributes);
    return all;
}

/// Each of an image's axes is `scale * index + translation` in its unit.
struct ZarrAxis {
    std::string unit;
    double scale = 1;
    double translation = 0;
};

std::vector<ZarrAxis> axesOfImage(const nlohmann::json& image, std::string& letters) {
    std::vector<ZarrAxis> axes;
    for (const nlohmann::json& axis : image.value("axes", nlohmann::json{"t", "c", "z", "y", "x"})) {
        const std::string name = lowercased((axis.is_string() ? axis : axis.at("name")).get<std::string>());
        const std::string type = axis.is_object() ? axis.value("type", "") : "";
        letters += type == "time" || type == "channel" ? type.front() : name.substr(0, 1).append("b").front();
        axes.push_back(
            {axis.is_object() && axis.contains("unit") && axis["unit"].is_string() ? axis["unit"] : ""});
    }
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

void applyZarrAxes(Dataset& dataset, const std::vector<ZarrAxis>& axes) {
    for (std::size_t index = axes.size(); index-- > 0;) {
        const auto& [unit, scale, translation] = axes[index];
        if (const auto axis = static_cast<int>(std::string_view("xyz").find(dataset.axes[index]));
            axis >= 0 && (scale != 1 || !unit.empty() || translation != 0)) {
            if (dataset.geometry.spacingAssumed) dataset.geometry.unit = unitSymbol(unit);
            const double factor = lengthRatio(unit, dataset.geometry.unit);
            dataset.geometry.setSpacing(axis, scale * factor);
            dataset.geometry.origin[axis] = translation * factor;
        }
        if (dataset.axes[index] != 't' || (scale == 1 && unit.empty())) continue;
        for (std::int64_t frame = 0; frame < dataset.layout.frames; ++frame)
            dataset.frameTimes.push_back(translation + (scale * static_cast<double>(frame)));
        const auto* const known =
            std::ranges::find(timeUnitNames, unit, [](const auto& pair) { return pair.second; });
        dataset.timeUnit = known != timeUnitNames.end() ? known->first : unit;
    }
}

void applyOmero(Dataset& dataset, const nlohmann::json& omero) {
    for (const nlohmann::json& channel : omero.value("channels", nlohmann::json::array())) {
        const nlohmann::json label = channel.value("label", nlohmann::json());
        dataset.channelNames.push_back(label.is_string() ? label.get<std::string>()
                                                         : std::to_string(dataset.channelNames.size()));
        Stain& stain = dataset.stains.emplace_back();
        if (const std::string hex(trimmed(channel.value("color", ""), "#")); hex.size() == 6)
            stain.colour = std::strtoul(hex.c_str(), nullptr, 16);
        if (const nlohmann::json window = channel.value("window", nlohmann::json::object());
            window.contains("start") && window.contains("end"))
            stain.window = {window["start"], window["end"]};
    }
}

class ZarrStore {
public:
    ZarrStore(std::filesystem::path root, OpenOptions options)
        : m_root(std::move(root)), m_options(std::move(options)) {}

    std::vector<Dataset> datasets() {
        visit({}, 0);
        return datasetsOf(std::move(m_set), m_options, std::move(m_images));
    }

private:
    void visit(const std::string& path, int depth) {
        const std::string prefix = path.empty() ? "" : path + '/';
        std::set<std::string> levels;
        bool isArray = false;
        const auto read = [&] {
            const ZarrNode node(m_root / path);
            const nlohmann::json& ome =
                node.attributes.contains("ome") ? node.attributes["ome"] : node.attributes;
            isArray = node.isArray();
            if (isArray)
                addArray(path, node);
            else if (ome.contains("multiscales"))
                addImage(path, ome, levels);
            else
                m_set.describe(path.empty() ? "file" : "file/" + path, attributesOfJson(node.attributes));
        };
        const auto translated = [&] {
            try {
                read();
            } catch (const nlohmann::json::exception& error) {
                throw BadData(fmt::format("its description is not that of a Zarr store: {}", error.what()));
            }
        };
        path.empty() ? translated() : m_set.attempt(path, translated);

        if (isArray) return;
        if (depth > maxNesting)
            throw BadData(fmt::format("its groups nest deeper than the limit of {} levels.", maxNesting));
        std::set<std::string> children;
        std::error_code ignored;
        for (const auto& entry : std::filesystem::directory_iterator(m_root / path, ignored))
            if (!entry.is_symlink(ignored) && isZarrStore(entry.path()))
                children.insert(entry.path().filename());
        for (const std::string& child : children)
            if (!levels.contains(child)) visit(prefix + child, depth + 1);
    }

    void addArray(const std::string& path, const ZarrNode& node) {
        Variable variable{.name = path, .array = zarrArray(m_root / path, node.description)};
        nlohmann::json attributes = node.attributes;
        const nlohmann::json names = attributes.value(
            "_ARRAY_DIMENSIONS", node.description.value("dimension_names", nlohmann::json()));
        for (const nlohmann::json& name : names)
            if (name.is_string())
                variable.dimensions.push_back(path.substr(0, path.rfind('/') + 1) + name.get<std::string>());
        if (variable.dimensions.size() != variable.array.shape.size()) variable.dimensions.clear();
        // Only xarray means "no value" by a fill value. For others it is what unwritten chunks hold, and
        // usually 0.
        if (attributes.erase("_ARRAY_DIMENSIONS") > 0)
            variable.fill = zarrNumber(node.description.value("fill_value", nlohmann::json()));
        if (variable.fill == 0.0) variable.fill.reset();
        variable.attributes = attributesOfJson(attributes);
        m_set.variables.push_back(std::move(variable));
    }

    void addImage(const std::string& path, const nlohmann::json& ome, std::set<std::string>& used) {
        const nlohmann::json& image = ome.at("multiscales").at(0);
        std::string letters;
        const std::vector<ZarrAxis> axes = axesOfImage(image, letters);
        std::vector<Dataset> levels;
        for (const nlohmann::json& level : image.at("datasets")) {
            const std::filesystem::path name = level.at("path").get<std::string>();
            const ZarrNode node(m_root / path / name);
            if (name.empty() || !node.isArray())
                throw BadData(
                    fmt::format("its level \"{}\" is missing. Copy the whole folder again.", name.string()));
            used.insert(*name.begin());
            const ChunkedArray array = zarrArray(m_root / path / name, node.description);
            levels.push_back(AxisChoice(array.shape, letters, m_options.axes).of(array));
        }
        Dataset dataset = pyramidOf(levels);
        dataset.name = path;
        if (dataset.axes.size() == axes.size()) applyZarrAxes(dataset, axes);
        applyOmero(dataset, ome.value("omero", nlohmann::json::object()));
        dataset.stains.resize(dataset.layout.image.channels);
        VariableSet own;
        own.describe({}, attributesOfJson(ome));
        dataset.metadata = std::move(own.metadata);
        m_images.push_back(std::move(dataset));
    }

    std::filesystem::path m_root;
    OpenOptions m_options;
    VariableSet m_set;
    std::vector<Dataset> m_images;
};

std::vector<Dataset> openZarr(const std::filesystem::path& folder, const OpenOptions& options) {
    std::vector<Dataset> datasets = ZarrStore(folder, options).datasets();
    for (Dataset& dataset : datasets)
        if (dataset.name.empty()) dataset.name = displayName(absolute(folder).lexically_normal());
    return datasets;
}

}  // namespace

bool isZarrStore(const std::filesystem::path& folder) {
    return std::ranges::any_of(zarrMarkers, [&](const char* name) {
        std::error_code ignored;
        return exists(folder / name, ignored);
    });
}

Format zarrFormat() {
    return {.name = "Zarr",
            .extensions = {"zarr"},
            .recognises =
                [](const SharedFile& file, std::string_view) {
                    const std::string name = file->path().filename();
                    return name == ".zattrs" || std::ranges::count(zarrMarkers, name) > 0;
                },
            .open =
                [](const SharedFile& file, const OpenOptions& options) {
                    return openZarr(absolute(file->path()).parent_path(), options);
                },
            .writer =
                Writer{.extensions = {"zarr"},
                       .holdsType = [](ScalarType) { return true; },
                       .objection =
                           [](const Layout& layout) {
                               return std::string(
                                   layout.layers * layout.faces > 1
                                       ? "OME-Zarr has no layers or faces. Pick one with --layer or --face."
                                       : "");
                           },
                       .writeAt = writeOmeZarr,
                       .isOwnFolder = isZarrStore,
                       .makesPyramid = true,
                       .statesEvenSpacing = true,
                       .furtherContent = furtherZarrContent},
            .openFolder =
                [](const std::filesystem::path& folder, const std::vector<std::filesystem::path>&,
                   const OpenOptions& options) {
                    return isZarrStore(folder) ? openZarr(folder, options) : std::vector<Dataset>();
                },
            .mayBeSparse = true};
}

}  // namespace texelscope
