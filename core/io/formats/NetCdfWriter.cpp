#include <fmt/ranges.h>

#include <algorithm>

#include "core/data/VisitScalar.h"
#include "core/io/LeftOut.h"
#include "core/io/Output.h"
#include "core/io/StoredArray.h"
#include "core/io/arrays/Variables.h"
#include "core/io/formats/NetCdf.h"

namespace texelscope {
namespace {

int netCdfNumberOf(ScalarType type) {
    return static_cast<int>(netCdfTypes.rend() -
                            std::ranges::find(netCdfTypes.rbegin(), netCdfTypes.rend(), type));
}

std::string bigEndianScalars(ScalarType type, const std::vector<double>& values) {
    std::string text(values.size() * bytesOf(type), '\0');
    const WritableBytes bytes = std::as_writable_bytes(std::span(text));
    visitScalar(type, [&]<class T>() {
        for (std::int64_t index = 0; const double value : values)
            storeScalar<T>(bytes.data(), index++, static_cast<Arithmetic<T>>(value));
    });
    reverseBytes(bytes, bytesOf(type));
    return text;
}

/// NetCDF's names begin with a letter and have no slash.
std::string netCdfName(std::string name) {
    std::ranges::replace_if(
        name, [](unsigned char letter) { return letter < 0x80 && std::isalnum(letter) == 0; }, '_');
    return name.empty() || std::isalpha(static_cast<unsigned char>(name.front())) == 0 ? "v" + name : name;
}

struct WrittenDimension {
    std::string name;
    std::int64_t length;
    /// Empty for a dimension without coordinates.
    std::vector<double> values;
    Attributes attributes;
};

WrittenDimension spatialDimension(const Dataset& dataset, int axis) {
    const Geometry& geometry = dataset.geometry;
    WrittenDimension dimension{std::string(1, "xyz"[axis]), dataset.layout.image.size[axis]};
    const int world = geometry.oriented ? axis : dominantAxis(geometry.direction[axis]);
    std::string unit = geometry.unit;
    if (const SharedCoordinates& listed = dataset.coordinates.at(axis)) {
        std::tie(dimension.name, dimension.values, unit) =
            std::tuple(netCdfName(listed->name), listed->values, listed->unit);
    } else if (geometry != Geometry()) {
        const double step = geometry.spacing[axis] * (geometry.direction[axis][world] < 0 ? -1 : 1);
        for (std::int64_t index = 0; index < dimension.length; ++index)
            dimension.values.push_back(geometry.origin[world] + (step * static_cast<double>(index)));
    }
    dimension.attributes = {{"axis", std::string(1, "XYZ"[world])}, {"units", unit}};
    if (world == 1 && !geometry.yUp) dimension.attributes.push_back({"positive", "down"});
    if (world == 2)
        dimension.attributes.push_back({"positive", geometry.zUp || geometry.oriented ? "up" : "down"});
    return dimension;
}

std::vector<WrittenDimension> dimensionsToWrite(const Dataset& dataset) {
    const Layout& layout = dataset.layout;
    std::vector<WrittenDimension> all;
    if (layout.layers > 1) all.push_back({"layer", layout.layers});
    if (layout.frames > 1 || layout.layers > 1 || !dataset.frameTimes.empty())
        all.push_back({"time",
                       layout.frames,
                       dataset.frameTimes,
                       {{"axis", "T"}, {"units", dataset.timeUnit}, {"calendar", dataset.calendar}}});
    for (int axis = layout.image.size.z > 1 || dataset.coordinates[2] ? 2 : 1; axis >= 0; --axis)
        all.push_back(spatialDimension(dataset, axis));
    if (layout.image.channels > 1) all.push_back({"channel", layout.image.channels});
    return all;
}

Attributes attributesToWrite(const Dataset& dataset) {
    Attributes all{{"units", dataset.valueUnit}};
    if (!dataset.rescale.isIdentity())
        all.insert(all.end(), {{"scale_factor", {}, {dataset.rescale.slope}},
                               {"add_offset", {}, {dataset.rescale.intercept}}});
    if (dataset.fill) all.push_back({"_FillValue", {}, {*dataset.fill}});
    if (dataset.layout.image.channels > 1)
        all.push_back({"channel_names", fmt::format("{}", fmt::join(dataset.channelNames, "\n"))});
    for (const auto& [key, value, portable] : dataset.metadata)
        if (const std::string name = netCdfName(key); portable && attributeOf(all, name).name.empty() &&
                                                      !name.starts_with("scale_") &&
                                                      !name.starts_with("add_"))
            all.push_back({name, value});
    return all;
}

class ClassicWriter {
public:
    explicit ClassicWriter(ScalarType type)
        : m_wide(netCdfNumberOf(type) > 6), m_text(m_wide ? "CDF\5" : "CDF\2") {}

    const std::string& text() const { return m_text; }

    void number(std::int64_t value, int bytes) {
        for (int byte = bytes; byte-- > 0;)
            m_text += static_cast<char>(static_cast<std::uint64_t>(value) >> (8U * byte));
    }

    void count(std::int64_t value) {
        number(m_wide ? value : std::min<std::int64_t>(value, UINT32_MAX), m_wide ? 8 : 4);
    }

    void list(NetCdfList kind, std::int64_t length) {
        number(length == 0 ? 0 : kind, 4);
        count(length);
    }

    void counted(const std::string& bytes, std::int64_t length) {
        count(length);
        m_text.append(bytes).append((4 - (bytes.size() % 4)) % 4, '\0');
    }

    void name(const std::string& text) { counted(text, std::ssize(text)); }

    /// A fill value has its variable's type. Other numbers are doubles.
    void attributes(Attributes all, ScalarType own) {
        std::erase_if(all, [](const Attribute& attribute) {
            return attribute.text.empty() && attribute.numbers.empty();
        });
        list(AttributeList, std::ssize(all));
        for (const auto& [key, text, numbers] : all) {
            const ScalarType type = key == "_FillValue" ? own : ScalarType::Float64;
            name(key);
            number(numbers.empty() ? netCdfText : netCdfNumberOf(type), 4);
            counted(numbers.empty() ? text : bigEndianScalars(type, numbers),
                    numbers.empty() ? std::ssize(text) : std::ssize(numbers));
        }
    }

    /// Returns where the next variable's data goes.
    std::int64_t variable(const std::string& key, const Shape& dimensions, const Attributes& all,
                          ScalarType type, std::int64_t scalars, std::int64_t offset) {
        const std::int64_t bytes = divideRoundingUp<std::int64_t>(scalars * bytesOf(type), 4) * 4;
        name(key);
        count(std::ssize(dimensions));
        for (const std::int64_t index : dimensions) count(index);
        attributes(all, type);
        number(netCdfNumberOf(type), 4);
        count(bytes);
        number(offset, 8);
        return offset + bytes;
    }

private:
    bool m_wide;
    std::string m_text;
};

/// The texels come last, since only the last variable may be larger than 4 GiB.
std::string classicHeader(const Dataset& dataset, const std::vector<WrittenDimension>& dimensions,
                          std::int64_t offset) {
    const ScalarType type = dataset.layout.image.type;
    ClassicWriter header(type);
    header.count(0);
    header.list(DimensionList, std::ssize(dimensions));
    for (const WrittenDimension& dimension : dimensions) {
        header.name(dimension.name);
        header.count(dimension.length);
    }
    header.attributes({{"Conventions", "CF-1.8"}}, type);
    header.list(VariableList, 1 + std::ranges::count_if(dimensions, [](const WrittenDimension& each) {
                                  return !each.values.empty();
                              }));
    Shape indices;
    std::string name =
        dataset.name.find_first_of(".:") == std::string::npos ? netCdfName(dataset.name) : "data";
    for (const WrittenDimension& dimension : dimensions) {
        indices.push_back(std::ssize(indices));
        if (dimension.name == name) name += "_data";
        if (!dimension.values.empty())
            offset = header.variable(dimension.name, {indices.back()}, dimension.attributes,
                                     ScalarType::Float64, dimension.length, offset);
    }
    header.variable(name, indices, attributesToWrite(dataset), type,
                    dataset.layout.checkedBytes() / bytesOf(type), offset);
    return header.text();
}

}  // namespace

Warnings writeNetCdf(const Dataset& dataset, Output& output) {
    const std::vector<WrittenDimension> dimensions = dimensionsToWrite(dataset);
    output.write(classicHeader(dataset, dimensions, std::ssize(classicHeader(dataset, dimensions, 0))));
    for (const WrittenDimension& dimension : dimensions)
        output.write(bigEndianScalars(ScalarType::Float64, dimension.values));
    std::vector<std::byte> turned;
    output.forEachSlab(dataset, dataset.layout.subresources(), [&](Bytes slab) {
        turned.assign(slab.begin(), slab.end());
        reverseBytes(turned, bytesOf(dataset.layout.image.type));
        output.write(turned);
    });
    output.write(std::string((4 - (output.size() % 4)) % 4, '\0'));
    const auto& [x, y, z] = dataset.geometry.direction;
    const bool alongAxes = std::ranges::all_of(
        std::array{x, y, z}, [](const Real3& axis) { return std::abs(axis[dominantAxis(axis)]) == 1; });
    return leftOut(dataset, "NetCDF",
                   {.direction = alongAxes && !dataset.geometry.oriented,
                    .origin = true,
                    .unit = true,
                    .unevenSteps = true,
                    .unevenTimes = true,
                    .timeUnit = true,
                    .channelNames = true,
                    .valueUnit = true,
                    .singleTime = true,
                    .calendar = true});
}

}  // namespace texelscope
