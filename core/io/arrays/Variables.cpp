#include "core/io/arrays/Variables.h"

#include <fmt/ranges.h>

#include <cmath>
#include <map>
#include <set>

#include "core/data/Text.h"

namespace texelscope {
namespace {

bool isOneOf(std::string_view word, std::string_view words) {
    return std::ranges::count(splitWords(words), lowercased(word)) > 0;
}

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

struct Dimension {
    std::string name;
    Attributes attributes;
    SharedCoordinates coordinates;

    const std::string& text(std::string_view attribute) const {
        return attributeOf(attributes, attribute).text;
    }

    bool isTime() const {
        return text("axis") == "T" || text("units").find(" since ") != std::string::npos ||
               isOneOf(name, "t time times valid_time frame");
    }

    /// Which of the world's axes it says that it is.
    std::optional<int> worldAxis() const {
        const std::string unit = lowercased(text("units"));
        if (text("axis") == "X" || isOneOf(unit, "degrees_east degree_east degrees_e") ||
            isOneOf(name, "lon longitude"))
            return 0;
        if (text("axis") == "Y" || isOneOf(unit, "degrees_north degree_north degrees_n") ||
            isOneOf(name, "lat latitude"))
            return 1;
        return text("axis") == "Z" || !text("positive").empty() || growsDownwards() ? std::optional(2)
                                                                                    : std::nullopt;
    }

    bool growsDownwards() const {
        return lowercased(text("positive")) == "down" ||
               (text("positive").empty() && isOneOf(text("units"), "hpa pa mb mbar millibar millibars dbar"));
    }
};

/// Time and channels are known by their names. The other axes are x, y, z and layers, from the fastest on.
std::string lettersOf(const std::vector<Dimension>& dimensions) {
    std::string letters(dimensions.size(), ' ');
    const std::string_view unused = "xyzbtc";
    for (std::size_t axis = 0; axis < dimensions.size() && dimensions.size() > 1; ++axis) {
        char letter = dimensions[axis].isTime() ? 't' : ' ';
        if (isOneOf(dimensions[axis].name, "c channel channels component components rgb band")) letter = 'c';
        if (isOneOf(dimensions[axis].name, "layer") && dimensions.size() > 3 && axis == 0) letter = 'b';
        if (letters.find(letter) == std::string::npos) letters[axis] = letter;
    }
    for (std::size_t axis = dimensions.size(); axis-- > 0;) {
        if (letters[axis] != ' ') continue;
        const std::size_t free = unused.find_first_not_of(letters);
        if (free == std::string_view::npos)
            throw BadData(fmt::format("it has {} axes, and the limit is 6.", dimensions.size()));
        letters[axis] = unused[free];
    }
    return letters;
}

void applyCoordinates(Dataset& dataset, const std::vector<Dimension>& dimensions) {
    Geometry& geometry = dataset.geometry;
    std::array<const Dimension*, 3> along{};
    for (std::size_t index = 0; index < dimensions.size(); ++index) {
        const Dimension& dimension = dimensions[index];
        if (const std::size_t axis = std::string_view("xyz").find(dataset.axes[index]); axis < 3)
            along.at(axis) = &dimension;
        if (dataset.axes[index] != 't' || !dimension.coordinates) continue;
        dataset.frameTimes = dimension.coordinates->values;
        dataset.timeUnit = dimension.coordinates->unit;
        dataset.calendar = dimension.text("calendar");
    }
    // A file may store latitude fastest, or height. Each axis is then turned to where it belongs.
    std::array world{0, 1, 2};
    for (int axis = 0; axis < 3; ++axis)
        if (const std::optional<int> own =
                along.at(axis) != nullptr ? along.at(axis)->worldAxis() : std::nullopt)
            std::swap(world.at(axis), world.at(std::ranges::find(world, *own) - world.begin()));
    for (int axis = 0; axis < 3; ++axis) {
        (geometry.direction[axis] = {})[world.at(axis)] = 1;
        if (along.at(axis) == nullptr || !along.at(axis)->coordinates) continue;
        const AxisCoordinates& coordinates = *(dataset.coordinates.at(axis) = along.at(axis)->coordinates);
        geometry.setSpacing(axis, (coordinates.values.back() - coordinates.values.front()) /
                                      static_cast<double>(coordinates.values.size() - 1));
        geometry.origin[world.at(axis)] = coordinates.values.front();
        if (axis == 0)
            geometry.unit = coordinates.unit.starts_with("degree") ? "degrees" : unitSymbol(coordinates.unit);
        if (world.at(axis) == 1) geometry.yUp = lowercased(along.at(axis)->text("positive")) != "down";
        if (world.at(axis) == 2) geometry.zUp = !along.at(axis)->growsDownwards();
    }
}

void applyValueAttributes(Dataset& dataset, const Variable& variable) {
    dataset.rescale = packingOf(variable.attributes);
    dataset.valueUnit = attributeOf(variable.attributes, "units").text;
    dataset.fill = variable.fill;
    for (const char* name : {"missing_value", "_FillValue"})
        if (const std::vector<double>& numbers = attributeOf(variable.attributes, name).numbers;
            !numbers.empty())
            dataset.fill = numbers.front();
    const ScalarTraits& type = traitsOf(dataset.layout.image.type);
    if (dataset.fill && type.type == ScalarType::Float32) dataset.fill = static_cast<float>(*dataset.fill);
    if (dataset.fill < 0.0 && dataset.fill && type.kind == ScalarKind::Unsigned)
        *dataset.fill += std::ldexp(1, 8 * type.bytes);
    if (dataset.fill && std::isnan(*dataset.fill)) dataset.fill.reset();

    for (const std::string_view name :
         splitWords(attributeOf(variable.attributes, "channel_names").text, "\n"))
        dataset.channelNames.emplace_back(name);
    // Fiji and ilastik give the size of a voxel so, slowest axis first.
    const std::vector<double>& size = attributeOf(variable.attributes, "element_size_um").numbers;
    for (int axis = 0; axis < std::min<std::int64_t>(std::ssize(size), 3); ++axis) {
        dataset.geometry.setSpacing(axis, size[size.size() - 1 - axis]);
        dataset.geometry.unit = "µm";
    }
}

class VariableReader {
public:
    explicit VariableReader(const std::vector<Variable>& variables) : m_variables(&variables) {}

    Dataset datasetOf(const Variable& variable, const OpenOptions& options) {
        std::vector<Dimension> dimensions;
        dimensions.reserve(variable.dimensions.size());
        for (std::size_t axis = 0; axis < variable.dimensions.size(); ++axis)
            dimensions.push_back(dimensionOf(variable.dimensions[axis], variable.array.shape.at(axis)));
        ChunkedArray array = variable.array;
        if (lowercased(attributeOf(variable.attributes, "_Unsigned").text) == "true" &&
            traitsOf(array.type).kind == ScalarKind::Signed)
            array.type = scalarTypeOf(ScalarKind::Unsigned, bytesOf(array.type)).value();

        Dataset dataset = AxisChoice(array.shape, lettersOf(dimensions), options.axes).of(array);
        dataset.name = variable.name;
        dataset.isColour = array.type == ScalarType::UInt8 && dataset.axes.ends_with('c') &&
                           dataset.layout.image.channels >= 3;
        applyCoordinates(dataset, dimensions);
        applyValueAttributes(dataset, variable);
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
    const Dimension& dimensionOf(const std::string& name, std::int64_t length) {
        const auto [entry, isNew] = m_dimensions.try_emplace({name, length}, Dimension{lastPartOf(name)});
        const auto variable = std::ranges::find(*m_variables, name, &Variable::name);
        if (!isNew || variable == m_variables->end() || variable->array.shape != Shape{length})
            return entry->second;
        Dimension& dimension = entry->second;
        dimension.attributes = variable->attributes;
        std::vector<double> values = variable->array.values();
        std::ranges::transform(values, values.begin(), packingOf(variable->attributes));
        if (std::ranges::all_of(values, [](double value) { return std::abs(value) < 1e30; }))
            dimension.coordinates = std::make_shared<AxisCoordinates>(
                AxisCoordinates{dimension.name, dimension.text("units"), std::move(values)});
        return dimension;
    }

    const std::vector<Variable>* m_variables;
    std::map<std::pair<std::string, std::int64_t>, Dimension> m_dimensions;
};

}  // namespace

const Attribute& attributeOf(const Attributes& attributes, std::string_view name) {
    static const Attribute none;
    const auto found = std::ranges::find(attributes, name, &Attribute::name);
    return found == attributes.end() ? none : *found;
}

void VariableSet::describe(std::string_view group, const Attributes& attributes) {
    constexpr std::size_t mostNumbers = 32;
    for (const auto& [name, text, numbers] : attributes) {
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
    } catch (const Truncated&) {
        throw;
    } catch (const BadData& error) {
        skipped.push_back(fmt::format("Skipped \"{}\": {}", name, error.what()));
    }
}

std::vector<Dataset> datasetsOf(VariableSet set, const OpenOptions& options, std::vector<Dataset> ready) {
    std::set<std::string> helpers;
    bool hasPictures = !ready.empty();
    for (const Variable& variable : set.variables) {
        helpers.insert(variable.dimensions.begin(), variable.dimensions.end());
        helpers.insert(variable.name.substr(0, variable.name.rfind('/') + 1) +
                       attributeOf(variable.attributes, "bounds").text);
        hasPictures = hasPictures || variable.array.shape.size() > 1;
    }
    VariableReader reader(set.variables);
    std::vector<Dataset> datasets = std::move(ready);
    for (const Variable& variable : set.variables) {
        const Shape& shape = variable.array.shape;
        const bool isHelper = (helpers.contains(variable.name) && !variable.name.empty()) ||
                              (hasPictures && variable.dimensions.size() == 1);
        if (shape.empty() || std::ranges::count(shape, 0) > 0 || isHelper) continue;
        set.attempt(variable.name, [&] { datasets.push_back(reader.datasetOf(variable, options)); });
    }
    if (datasets.empty())
        throw BadData(fmt::format("it holds no array of numbers that can be read.{}",
                                  set.skipped.empty() ? "" : " " + set.skipped.front()));

    constexpr std::size_t mostWarnings = 3;
    if (set.skipped.size() > mostWarnings) {
        set.skipped[mostWarnings - 1] =
            fmt::format("Skipped {} more.", set.skipped.size() - mostWarnings + 1);
        set.skipped.resize(mostWarnings);
    }
    // Every dataset has its own copy, so a file of very many keeps only the first of its other metadata.
    set.metadata.resize(std::min(set.metadata.size(), 200'000 / datasets.size()));
    for (Dataset& dataset : datasets) {
        dataset.metadata.insert(dataset.metadata.end(), set.metadata.begin(), set.metadata.end());
        dataset.warnings.insert(dataset.warnings.end(), set.skipped.begin(), set.skipped.end());
    }
    return datasets;
}

}  // namespace texelscope
