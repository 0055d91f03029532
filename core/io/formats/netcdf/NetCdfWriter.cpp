#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "core/base/Text.h"
#include "core/io/LossWarnings.h"
#include "core/io/arrays/Dimensions.h"
#include "core/io/arrays/MissingData.h"
#include "core/io/arrays/StoredArray.h"
#include "core/io/arrays/Variables.h"
#include "core/io/formats/netcdf/NetCdf.h"
#include "core/io/formats/netcdf/NetCdfHeader.h"
#include "core/io/store/Output.h"

namespace texelscope {
namespace {

/// Makes a name valid in NetCDF, where it must begin with a letter and have no slash.
std::string netCdfName(std::string name) {
    std::ranges::replace_if(
        name, [](unsigned char letter) { return letter < 0x80 && std::isalnum(letter) == 0; }, '_');
    return name.empty() || std::isalpha(static_cast<unsigned char>(name.front())) == 0 ? "v" + name : name;
}

bool comesFromNetCdf(const Dataset& dataset) {
    return dataset.provenance && dataset.provenance->format == "NetCDF";
}

/// Adds a dataset's metadata below `prefix`: its free text, and all that a NetCDF file gave it but for what
/// says how the numbers were stored, or names variables that may be gone.
void copyAttributes(Attributes& all, const Dataset& dataset, const std::string& prefix) {
    constexpr std::string_view ofStorage =
        "shape dimensions scale_factor add_offset missing_value valid_range valid_min valid_max actual_range "
        "unpacked_valid_range units channel_names value_kind element_size_um bounds climatology grid_mapping "
        "formula_terms cell_measures coordinates ancillary_variables axis positive screen_direction calendar";
    for (const MetadataEntry& entry : dataset.metadata) {
        if (!entry.key.starts_with(prefix) || !(entry.portable || comesFromNetCdf(dataset))) continue;
        const std::string key = entry.key.substr(prefix.size());
        if (key.starts_with('_') || key == smallVariablesKey ||
            (!entry.portable && key.find('/') != std::string::npos) || isOneOf(key, ofStorage) ||
            entry.value.ends_with("…") || !attributeOf(all, netCdfName(key)).name.empty())
            continue;
        const std::vector<double> numbers =
            entry.portable ? std::vector<double>() : numbersOf({.text = entry.value});
        all.push_back({netCdfName(key), entry.value, numbers});
    }
}

std::string metadataOf(const Dataset& dataset, std::string_view key) {
    const auto found = std::ranges::find(dataset.metadata, key, &MetadataEntry::key);
    return found == dataset.metadata.end() ? "" : found->value;
}

/// The name that a dataset's file has for one of its axes, or else `usual`.
std::string dimensionNameOf(const Dataset& dataset, char letter, std::string usual) {
    const std::string listed = metadataOf(dataset, "dimensions");
    const std::vector<std::string_view> names = splitWords(listed, ",");
    const std::size_t axis = dataset.axes.find(letter);
    if (dataset.axesAssumed || names.size() != dataset.axes.size() || axis == std::string::npos) return usual;
    return std::string(names[axis].substr(names[axis].rfind('/') + 1));
}

/// A dimension to write. One without values has no variable, and so no attributes.
struct WrittenDimension {
    std::string name;
    std::int64_t length;
    std::vector<double> values;
    std::string unit;
    Attributes attributes;
};

WrittenDimension spatialDimension(const Dataset& dataset, int axis) {
    const Geometry& geometry = dataset.geometry;
    const char letter = "xyz"[axis];
    WrittenDimension dimension{dimensionNameOf(dataset, letter, {letter}), dataset.layout.image.size[axis]};
    const int world = geometry.oriented ? axis : dominantAxis(geometry.direction[axis]);
    dimension.unit = geometry.unit == "degrees" ? std::array{"degrees_east", "degrees_north", ""}.at(world)
                                                : geometry.unit;
    const bool isPlaced = !geometry.spacingAssumed ||
                          (std::ranges::count(dataset.coordinates, nullptr) == 3 &&
                           (geometry.origin != Real3{} || geometry.direction != Geometry().direction));
    if (const SharedCoordinates& listed = dataset.coordinates.at(axis)) {
        std::tie(dimension.name, dimension.values, dimension.unit) =
            std::tuple(listed->name, listed->values, listed->unit);
    } else if (isPlaced && (axis != 2 || !geometry.sliceStepAssumed)) {
        const double step = geometry.spacing[axis] * (geometry.direction[axis][world] < 0 ? -1 : 1);
        for (std::int64_t index = 0; index < dimension.length; ++index)
            dimension.values.push_back(geometry.origin[world] + (step * static_cast<double>(index)));
    }
    dimension.attributes = {{"axis", std::string(1, "XYZ"[world])}};
    // CF's "positive" would make y a vertical axis.
    if (world == 1 && !geometry.yUp)
        dimension.attributes.push_back({std::string(screenDirectionAttribute), "down"});
    if (world == 2)
        dimension.attributes.push_back({"positive", geometry.zUp || geometry.oriented ? "up" : "down"});
    return dimension;
}

std::vector<WrittenDimension> dimensionsToWrite(const Dataset& dataset) {
    const Layout& layout = dataset.layout;
    std::vector<WrittenDimension> all;
    if (layout.layers > 1) all.push_back({"layer", layout.layers});
    if (layout.frames > 1 || layout.layers > 1 || !dataset.frameTimes.empty())
        all.push_back({dimensionNameOf(dataset, 't', "time"),
                       layout.frames,
                       dataset.frameTimes,
                       dataset.timeUnit,
                       {{"axis", "T"}, {"calendar", dataset.calendar}}});
    for (int axis = layout.image.size.z > 1 || dataset.coordinates[2] ? 2 : 1; axis >= 0; --axis)
        all.push_back(spatialDimension(dataset, axis));
    if (layout.image.channels > 1) all.push_back({"channel", layout.image.channels});
    for (WrittenDimension& dimension : all) {
        dimension.attributes.push_back({"units", dimension.unit});
        copyAttributes(dimension.attributes, dataset, "coordinates/" + dimension.name + '/');
        dimension.name = netCdfName(dimension.name);
    }
    return all;
}

Attributes attributesToWrite(const Dataset& dataset, const std::vector<std::string>& written) {
    const ScalarType type = dataset.layout.image.type;
    Attributes all{{"units", dataset.valueUnit},
                   {std::string(valueKindAttribute), std::string(wordOfKind(dataset.kind))}};
    if (!dataset.rescale.isIdentity())
        all.insert(all.end(), {{"scale_factor", {}, {dataset.rescale.slope}},
                               {"add_offset", {}, {dataset.rescale.intercept}}});
    if (dataset.fill)
        all.push_back({"_FillValue", {}, {*dataset.fill}});
    else if (isFloat(type))  // Readers then mask NaN as missing.
        all.push_back({"_FillValue", {}, {std::nan("")}});
    else if (netCdfDefaultFill(type))  // Otherwise one of its numbers would mean "never written".
        all.push_back({"valid_range", {}, {rangeOfType(type).low, rangeOfType(type).high}});
    if (dataset.layout.image.channels > 1)
        all.push_back({"channel_names", fmt::format("{}", fmt::join(dataset.channelNames, "\n"))});
    for (const char* key : {"coordinates", "ancillary_variables"}) {
        const std::string listed = metadataOf(dataset, key);
        std::vector<std::string_view> names = splitWords(listed);
        std::erase_if(names, [&](std::string_view name) { return std::ranges::count(written, name) == 0; });
        all.push_back({key, fmt::format("{}", fmt::join(names, " "))});
    }
    copyAttributes(all, dataset, "");
    return all;
}

/// The header for some datasets. The datasets share the dimensions that have the same name and coordinates.
class NetCdfPlan {
public:
    explicit NetCdfPlan(std::span<const Dataset> datasets) {
        std::vector<Shape> indices;
        for (const Dataset& dataset : datasets) {
            Shape& own = indices.emplace_back();
            for (const WrittenDimension& dimension : dimensionsToWrite(dataset))
                own.push_back(indexOf(dimension));
        }
        for (const Dataset& dataset : datasets) {
            const bool isFileName =
                datasets.size() == 1 && dataset.name.find_first_of(".:") != std::string::npos;
            names.push_back(unusedName(isFileName ? "data" : netCdfName(dataset.name)));
        }
        header.attributes = {{"Conventions", "CF-1.8"}};
        copyAttributes(header.attributes, datasets.front(), "file/");
        for (std::size_t index = 0; index < datasets.size(); ++index)
            header.variables.push_back({names[index], indices[index], datasets[index].layout.image.type,
                                        attributesToWrite(datasets[index], names)});
    }

    NetCdfHeader header;
    /// The dimensions to write. Their coordinates come before the datasets among the header's variables.
    std::vector<WrittenDimension> dimensions;
    std::vector<std::string> names;

private:
    std::int64_t indexOf(const WrittenDimension& dimension) {
        const auto [entry, isNew] = m_indices.try_emplace(
            std::tuple(dimension.name, dimension.length, dimension.unit, dimension.values),
            std::ssize(dimensions));
        if (!isNew) return entry->second;
        dimensions.push_back(dimension);
        const std::string name = unusedName(dimension.name);
        header.dimensions.emplace_back(name, dimension.length);
        if (!dimension.values.empty())
            header.variables.push_back({name, {entry->second}, ScalarType::Float64, dimension.attributes});
        return entry->second;
    }

    std::string unusedName(const std::string& wanted) {
        std::string name = wanted;
        while (!m_uses.emplace(name, 0).second) name = fmt::format("{}_{}", wanted, ++m_uses[wanted]);
        return name;
    }

    std::map<std::tuple<std::string, std::int64_t, std::string, std::vector<double>>, std::int64_t> m_indices;
    std::map<std::string, int> m_uses;
};

Warnings writeNetCdfTexels(const Dataset& dataset, Output& output) {
    const ScalarType type = dataset.layout.image.type;
    const std::optional<double> unwritten =
        dataset.fill || isFloat(type) ? std::nullopt : netCdfDefaultFill(type);
    bool looksUnwritten = false;
    std::vector<std::byte> turned;
    output.forEachSlab(dataset, dataset.layout.subresources(), [&](Bytes slab) {
        looksUnwritten = looksUnwritten || (unwritten && containsNumber(type, slab, *unwritten));
        turned.assign(slab.begin(), slab.end());
        reverseBytes(turned, bytesOf(type));
        output.write(turned);
    });
    output.write(std::string((4 - (output.size() % 4)) % 4, '\0'));

    const Geometry& geometry = dataset.geometry;
    const auto& [x, y, z] = geometry.direction;
    const bool alongAxes = std::ranges::all_of(
        std::array{x, y, z}, [](const Real3& axis) { return std::abs(axis[dominantAxis(axis)]) == 1; });
    const bool writesZ =
        dataset.coordinates[2] || (dataset.layout.image.size.z > 1 && !geometry.sliceStepAssumed);
    Warnings warnings = lossWarnings(dataset, "NetCDF",
                                     {.direction = alongAxes && !geometry.oriented,
                                      .origin = writesZ || geometry.origin.dot(z) == 0,
                                      .unit = true,
                                      .unevenSteps = true,
                                      .unevenTimes = true,
                                      .timeUnit = true,
                                      .channelNames = true,
                                      .valueUnit = true,
                                      .singleTime = true,
                                      .calendar = true});
    if (looksUnwritten)
        warnings.push_back(
            {WarningKind::Irregular,
             fmt::format("Some values are {}, NetCDF's default fill value. Programs that disregard "
                         "valid_range will take them for missing.",
                         unwritten.value_or(0))});
    if (const std::string others = metadataOf(dataset, smallVariablesKey); !others.empty())
        warnings.push_back({WarningKind::Lost,
                            fmt::format("Left out, because they are not images or their axes: {}.", others)});
    return warnings;
}

}  // namespace

std::vector<std::string> netCdfNamesOf(std::span<const Dataset> datasets) {
    return NetCdfPlan(datasets).names;
}

std::vector<std::string> furtherNetCdfContent(const std::filesystem::path& /*path*/,
                                              std::span<const Dataset> datasets) {
    const std::string others = datasets.empty() ? "" : metadataOf(datasets.front(), smallVariablesKey);
    return others.empty() ? std::vector<std::string>() : std::vector{others};
}

Warnings writeNetCdf(std::span<const Dataset> datasets, Output& output) {
    const NetCdfPlan plan(datasets);
    output.write(plan.header.encoded());
    for (const WrittenDimension& dimension : plan.dimensions)
        output.write(bigEndianScalars(ScalarType::Float64, dimension.values));
    Warnings warnings;
    for (const Dataset& dataset : datasets) addDistinct(warnings, writeNetCdfTexels(dataset, output));
    return warnings;
}

}  // namespace texelscope
