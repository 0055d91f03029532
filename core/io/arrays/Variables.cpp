#include "core/io/arrays/Variables.h"

#include <fmt/ranges.h>

#include <cmath>
#include <map>
#include <set>

#include "core/base/Text.h"
#include "core/io/arrays/Dimensions.h"
#include "core/io/arrays/MissingData.h"

namespace texelscope {
namespace {

std::string lastPartOf(const std::string& path) {
    return path.substr(path.rfind('/') + 1);
}

double numberOr(const Attributes& attributes, std::string_view name, double otherwise) {
    const std::vector<double>& numbers = attributeOf(attributes, name).numbers;
    return numbers.empty() || !std::isfinite(numbers.front()) ? otherwise : numbers.front();
}

Rescale packingOf(const Attributes& attributes) {
    const double slope = numberOr(attributes, "scale_factor", 1);
    return {slope == 0 ? 1 : slope, numberOr(attributes, "add_offset", 0)};
}

std::string groupOf(const std::string& path) {
    return path.substr(0, path.rfind('/') + 1);
}

/// Whether a variable's signed type stands for an unsigned one. The classic format has no unsigned types, and
/// two conventions make up for that.
bool meansUnsigned(const Variable& variable) {
    const ScalarType type = variable.array.type;
    const std::vector<double> range = numbersOf(attributeOf(variable.attributes, "valid_range"));
    if (traitsOf(type).kind != ScalarKind::Signed) return false;
    return lowercased(attributeOf(variable.attributes, "_Unsigned").text) == "true" ||
           (type == ScalarType::Int8 && variable.isNetCdf && range == std::vector<double>{0, 255});
}

void applyValueAttributes(Dataset& dataset, const Attributes& attributes) {
    dataset.rescale = packingOf(attributes);
    dataset.valueUnit = attributeOf(attributes, "units").text;
    for (const std::string_view name : splitWords(attributeOf(attributes, "channel_names").text, "\n"))
        dataset.channelNames.emplace_back(name);
    // Fiji and ilastik give the size of a voxel in this attribute, slowest axis first.
    const std::vector<double>& size = attributeOf(attributes, "element_size_um").numbers;
    for (int axis = 0; axis < std::min<std::int64_t>(std::ssize(size), 3); ++axis) {
        dataset.geometry.setSpacing(axis, size[size.size() - 1 - axis]);
        dataset.geometry.unit = "µm";
    }
    if (size.size() == 2) markSliceStepAssumed(dataset);
}

/// The variables that others name as their coordinates, cell sizes or quality flags, and maps of latitude and
/// longitude.
std::set<std::string> auxiliariesOf(const std::vector<Variable>& variables) {
    std::set<std::string> names;
    for (const Variable& variable : variables) {
        const Attributes& attributes = variable.attributes;
        for (const char* key : {"coordinates", "cell_measures", "ancillary_variables", "formula_terms"})
            for (const std::string_view name : splitWords(attributeOf(attributes, key).text))
                names.insert(name.starts_with('/') ? std::string(name.substr(1))
                                                   : groupOf(variable.name).append(name));
        if (isOneOf(lastPartOf(variable.name), "lat lon latitude longitude") ||
            isOneOf(attributeOf(attributes, "units").text,
                    "degrees_north degree_north degrees_east degree_east"))
            names.insert(variable.name);
    }
    return names;
}

class VariableReader {
public:
    explicit VariableReader(const std::vector<Variable>& variables) {
        for (const Variable& variable : variables) m_variables.emplace(variable.name, &variable);
    }

    Dataset datasetOf(const Variable& variable, const OpenOptions& options) {
        std::vector<Dimension> dimensions;
        dimensions.reserve(variable.dimensions.size());
        for (std::size_t axis = 0; axis < variable.dimensions.size(); ++axis)
            dimensions.push_back(dimensionOf(variable.dimensions[axis], variable.array.shape.at(axis)));
        ChunkedArray array = variable.array;
        if (meansUnsigned(variable))
            array.type = scalarTypeOf(ScalarKind::Unsigned, bytesOf(array.type)).value();

        Dataset dataset = variable.parts.empty()
                              ? AxisChoice(array.shape, lettersOf(dimensions), options.axes).of(array)
                              : datasetOfPairs(array, lettersOf(dimensions), options);
        dataset.name = variable.name;
        dataset.channelNames = variable.parts;
        dataset.isColour = array.type == ScalarType::UInt8 && dataset.axes.ends_with('c') &&
                           dataset.layout.image.channels >= 3;
        applyCoordinates(dataset, dimensions);
        applyValueAttributes(dataset, variable.attributes);
        missingDataOf(variable, dataset).applyTo(dataset);
        if (dataset.storesValues())
            dataset.kind = std::max(variable.kind,
                                    kindOfWord(attributeOf(variable.attributes, valueKindAttribute).text));

        VariableSet own;
        own.metadata = {{"shape", fmt::format("({})", fmt::join(array.shape, ", "))}};
        if (!dimensions.empty())
            own.metadata.push_back({"dimensions", fmt::format("{}", fmt::join(variable.dimensions, ", "))});
        own.describe({}, variable.attributes);
        for (const Dimension& dimension : dimensions)
            own.describe("coordinates/" + dimension.name, dimension.attributes);
        dataset.metadata = std::move(own.metadata);
        return dataset;
    }

private:
    /// Makes a dataset of an array of pairs. The two parts are the channels, so the other axes are guessed as
    /// if none were short enough to be channels.
    static Dataset datasetOfPairs(const ChunkedArray& array, const std::string& named,
                                  const OpenOptions& options) {
        const AxisChoice choice(Shape(array.shape.size() - 1, 5), named, options.axes);
        std::string letters = choice.letters;
        if (letters.find('b') == std::string::npos) std::ranges::replace(letters, 'c', 'b');
        Dataset dataset = array.dataset(letters + 'c');
        dataset.axes = letters;
        dataset.axesAssumed = !choice.fromFile;
        return dataset;
    }

    MissingData missingDataOf(const Variable& variable, const Dataset& dataset) {
        const ScalarType type = dataset.layout.image.type;
        MissingData missing = MissingData::of(variable.attributes, dataset, type != variable.array.type);
        if (!attributeOf(variable.attributes, "_FillValue").name.empty()) return missing;
        if (variable.fill) missing.marks.push_back(*variable.fill);
        const std::optional<double> unwritten = netCdfDefaultFill(type);
        if (!variable.isNetCdf || !unwritten || type != variable.array.type) return missing;
        // A valid range says all that there is to say about the default.
        if (std::isfinite(missing.valid.width())) return missing;
        if (isFloat(type) || !dataset.rescale.isIdentity() || mayHold(dataset, *unwritten))
            missing.marks.push_back(*unwritten);
        return missing;
    }

    /// Whether a dataset may contain a number. A fill value turns integers into floats, so the data is
    /// searched for it, as far as that is quick.
    bool mayHold(const Dataset& dataset, double number) {
        if (dataset.layout.checkedBytes() > m_bytesToSearch) return true;
        m_bytesToSearch -= dataset.layout.checkedBytes();
        const ImageShape& shape = dataset.layout.image;
        const HostBuffer texels(shape.bytes());
        return std::ranges::any_of(dataset.layout.subresources(), [&](const Subresource& image) {
            dataset.source->read(image, shape.region(), texels.bytes());
            return containsNumber(shape.type, texels.bytes(), number);
        });
    }

    const Dimension& dimensionOf(const std::string& name, std::int64_t length) {
        const auto [entry, isNew] =
            m_dimensions.try_emplace({name, length}, Dimension{lastPartOf(name), length});
        const auto found = m_variables.find(name);
        if (!isNew || found == m_variables.end() || found->second->array.shape != Shape{length})
            return entry->second;
        const Variable& variable = *found->second;
        Dimension& dimension = entry->second;
        dimension.attributes = variable.attributes;
        std::vector<double> values = variable.array.values();
        std::ranges::transform(values, values.begin(), packingOf(variable.attributes));
        if (std::ranges::all_of(values, [](double value) { return std::abs(value) < 1e30; }))
            dimension.coordinates = std::make_shared<AxisCoordinates>(
                AxisCoordinates{dimension.name, dimension.text("units"), std::move(values)});
        return dimension;
    }

    std::map<std::string, const Variable*> m_variables;
    std::map<std::pair<std::string, std::int64_t>, Dimension> m_dimensions;
    std::int64_t m_bytesToSearch = 16 << 20;
};

/// Gives every dataset the set's metadata, and its first few warnings.
void shareAmong(std::vector<Dataset>& datasets, VariableSet& set) {
    constexpr std::size_t mostWarnings = 3;
    Warnings warnings;
    for (const SkippedVariable& variable : set.skipped) warnings.push_back(variable.warning);
    if (warnings.size() > mostWarnings) {
        warnings[mostWarnings - 1].text = fmt::format("Skipped {} more.", warnings.size() - mostWarnings + 1);
        warnings.resize(mostWarnings);
    }
    // Every dataset has its own copy, so a file of very many keeps only the first of its other metadata.
    set.metadata.resize(std::min(set.metadata.size(), 200'000 / datasets.size()));
    for (Dataset& dataset : datasets) {
        dataset.metadata.insert(dataset.metadata.end(), set.metadata.begin(), set.metadata.end());
        dataset.warnings.insert(dataset.warnings.end(), warnings.begin(), warnings.end());
    }
}

constexpr std::array<std::string_view, 3> kindWords{"", "mask", "labels"};

}  // namespace

std::string_view wordOfKind(ValueKind kind) {
    return kindWords.at(static_cast<std::size_t>(kind));
}

ValueKind kindOfWord(std::string_view word) {
    return static_cast<ValueKind>((std::ranges::find(kindWords, word) - kindWords.begin()) %
                                  std::ssize(kindWords));
}

void VariableSet::describe(std::string_view group, const Attributes& attributes) {
    constexpr std::size_t mostNumbers = 32;
    for (const auto& [name, text, numbers, hasFloats] : attributes) {
        const std::string listed = fmt::format(
            "{:.9g}{}", fmt::join(std::span(numbers).first(std::min(numbers.size(), mostNumbers)), ", "),
            numbers.size() > mostNumbers ? ", …" : "");
        metadata.push_back({group.empty() ? name : fmt::format("{}/{}", group, name),
                            numbers.empty() ? text : listed,
                            group.empty() && isOneOf(name, "long_name standard_name comment description")});
    }
}

void VariableSet::attempt(std::string_view name, const std::function<void()>& work) {
    try {
        work();
    } catch (const Damaged&) {
        throw;  // What was cut off may be the coordinates of the rest, so only what is unsupported is
                // skipped.
    } catch (const BadData& error) {
        skipped.push_back({std::string(name),
                           {WarningKind::Skipped, fmt::format("Skipped \"{}\": {}", name, error.what())}});
    }
}

std::vector<Dataset> datasetsOf(VariableSet set, const OpenOptions& options, std::vector<Dataset> ready) {
    std::set<std::string> axes;
    std::set<std::string> bounds;
    bool hasPictures = !ready.empty();
    for (const Variable& variable : set.variables) {
        axes.insert(variable.dimensions.begin(), variable.dimensions.end());
        for (const char* key : {"bounds", "climatology"})
            if (const std::string& name = attributeOf(variable.attributes, key).text; !name.empty())
                bounds.insert(groupOf(variable.name) + name);
        hasPictures = hasPictures || variable.array.shape.size() > 1;
    }
    const std::set<std::string> auxiliaries = auxiliariesOf(set.variables);
    VariableReader reader(set.variables);
    std::vector<Dataset> datasets = std::move(ready);
    std::vector<std::string> others;
    for (const Variable& variable : set.variables) {
        const Shape& shape = variable.array.shape;
        if ((shape.size() == 1 && axes.contains(variable.name)) || std::ranges::count(shape, 0) > 0) continue;
        if (shape.size() <= (variable.parts.empty() ? 0 : 1) || bounds.contains(variable.name) ||
            (hasPictures && variable.dimensions.size() == 1)) {
            others.push_back(variable.name);
            continue;
        }
        set.attempt(variable.name, [&] {
            datasets.push_back(reader.datasetOf(variable, options));
            datasets.back().isAuxiliary =
                auxiliaries.contains(variable.name) || axes.contains(variable.name) || variable.isAuxiliary;
        });
    }
    if (datasets.empty())
        throw BadData(fmt::format("it holds no array of numbers that can be read.{}",
                                  set.skipped.empty() ? "" : " " + set.skipped.front().warning.text));
    std::ranges::stable_partition(datasets, std::logical_not(), &Dataset::isAuxiliary);
    if (!others.empty()) set.metadata.push_back({std::string(smallVariablesKey), listOfNames(others)});
    shareAmong(datasets, set);
    return datasets;
}

}  // namespace texelscope
