#include "core/io/formats/zarr/Zarr.h"

#include <cstring>
#include <set>

#include "core/base/Pattern.h"
#include "core/base/Text.h"
#include "core/io/Open.h"
#include "core/io/arrays/Codecs.h"
#include "core/io/arrays/Variables.h"
#include "core/io/formats/Formats.h"
#include "core/io/formats/zarr/FurtherContent.h"
#include "core/io/formats/zarr/OmeZarrImage.h"
#include "core/io/formats/zarr/ZarrArray.h"

namespace texelscope {
namespace {

constexpr std::array zarrMarkers{"zarr.json", ".zarray", ".zgroup"};

/// Adds a JSON value to the attributes. Nested values get names with slashes.
void flattenInto(Attributes& all, const std::string& name, const nlohmann::json& value) {
    constexpr std::size_t longestName = 500;
    if (!value.is_null() && !value.empty() &&
        std::ranges::all_of(value, [](const auto& each) { return each.is_number(); }) && !value.is_object()) {
        all.push_back({name,
                       {},
                       value.is_array() ? value.get<std::vector<double>>() : std::vector{value.get<double>()},
                       std::ranges::any_of(value, [](const auto& each) { return each.is_number_float(); })});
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

/// Decodes a float's `_FillValue`, which xarray spells in Zarr 3 as the bytes of a double in base 64.
void decodeXarrayFill(nlohmann::json& attributes) {
    const auto fill = attributes.find("_FillValue");
    if (fill == attributes.end() || !fill->is_string() || !fill->get<std::string>().ends_with('=')) return;
    const std::string bytes = fromBase64(fill->get<std::string>());
    double number = 0;
    if (bytes.size() != sizeof number) return;
    std::memcpy(&number, bytes.data(), sizeof number);
    *fill = number;
}

class ZarrStore {
public:
    ZarrStore(std::unique_ptr<ZarrFiles> files, OpenOptions options)
        : m_files(std::move(files)), m_options(std::move(options)) {}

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
            const ZarrNode node(*m_files, path);
            const nlohmann::json& ome = node.ome();
            isArray = node.isArray();
            if (!isArray && path.ends_with("labels") && ome.contains("labels"))
                m_labelGroups.push_back(prefix);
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
        for (const std::string& child : m_files->childrenOf(path))
            if (!levels.contains(child)) visit(prefix + child, depth + 1);
    }

    /// Whether a path is that of a label image. OME-Zarr keeps those in a group named "labels", which lists
    /// them.
    bool isAmongLabels(const std::string& path) const {
        return std::ranges::any_of(m_labelGroups,
                                   [&](const std::string& group) { return path.starts_with(group); });
    }

    void addArray(const std::string& path, const ZarrNode& node) {
        const ZarrType type = typeOfZarrArray(node.description);
        Variable variable{.name = path, .array = zarrArray(*m_files, path, node.description)};
        const std::size_t rank = variable.array.shape.size() - (type.isComplex ? 1 : 0);
        if (type.isComplex) variable.parts = {"real", "imaginary"};
        if (type.isBool) variable.kind = ValueKind::Mask;
        if (isAmongLabels(path)) variable.kind = ValueKind::Labels;
        variable.isAuxiliary = isAmongLabels(path);
        nlohmann::json attributes = node.attributes;
        const nlohmann::json names = attributes.value(
            "_ARRAY_DIMENSIONS", node.description.value("dimension_names", nlohmann::json()));
        for (const nlohmann::json& name : names)
            if (name.is_string())
                variable.dimensions.push_back(path.substr(0, path.rfind('/') + 1) + name.get<std::string>());
        if (variable.dimensions.size() != rank) variable.dimensions.clear();
        // Only xarray means "no value" by a fill value. For others it is what unwritten chunks hold, and
        // usually 0.
        if (const nlohmann::json fill = node.description.value("fill_value", nlohmann::json());
            attributes.erase("_ARRAY_DIMENSIONS") > 0 && fill.is_number() && fill != 0)
            variable.fill = fill.get<double>();
        decodeXarrayFill(attributes);
        variable.attributes = attributesOfJson(attributes);
        m_set.variables.push_back(std::move(variable));
    }

    void addImage(const std::string& path, const nlohmann::json& ome, std::set<std::string>& used) {
        Dataset dataset = omeZarrImage(*m_files, path, ome, m_options);
        for (const nlohmann::json& level : ome.at("multiscales").at(0).at("datasets"))
            used.emplace(splitAt(level.at("path").get<std::string>(), "/").front());
        dataset.name = path;
        dataset.isAuxiliary = isAmongLabels(path);
        if (dataset.isAuxiliary && dataset.kind == ValueKind::Quantity) {
            dataset.kind = ValueKind::Labels;
            dataset.channelDisplays.clear();
        }
        VariableSet own;
        own.describe({}, attributesOfJson(ome));
        dataset.metadata = std::move(own.metadata);
        m_images.push_back(std::move(dataset));
    }

    std::unique_ptr<ZarrFiles> m_files;
    OpenOptions m_options;
    std::vector<std::string> m_labelGroups;
    VariableSet m_set;
    std::vector<Dataset> m_images;
};

std::vector<Dataset> openZarr(const std::filesystem::path& folder, const OpenOptions& options) {
    std::vector<Dataset> datasets =
        ZarrStore(localZarr(folder, std::chrono::system_clock::now()), options).datasets();
    for (Dataset& dataset : datasets)
        if (dataset.name.empty()) dataset.name = displayName(absolute(folder).lexically_normal());
    return datasets;
}

}  // namespace

std::string storeUrlOf(const std::string& url) {
    static const Pattern description(R"(/(?:zarr\.json|\.z(?:array|group|attrs|metadata))(?=$|[?#]))");
    return description.replacedIn(url, [](const Pattern::Match&) { return std::string(); });
}

std::vector<Dataset> openRemoteZarr(const std::string& url, const OpenOptions& options) {
    return ZarrStore(remoteZarr(storeUrlOf(url)), options).datasets();
}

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
