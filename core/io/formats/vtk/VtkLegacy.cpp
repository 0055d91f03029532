#include <fmt/format.h>

#include <map>

#include "core/base/Pattern.h"
#include "core/base/Text.h"
#include "core/data/sources/Conversion.h"
#include "core/io/formats/Formats.h"
#include "core/io/formats/vtk/Vtk.h"
#include "core/io/formats/vtk/VtkWords.h"
#include "core/io/text/TextHeader.h"

namespace texelscope {
namespace {

std::string percentDecoded(std::string_view name) {
    static const Pattern escape("%([0-9A-Fa-f]{2})");
    return escape.replacedIn(name, [](const Pattern::Match& match) {
        return std::string(1, static_cast<char>(std::stoi(std::string(match[1]), nullptr, 16)));
    });
}

ScalarType legacyType(const std::string& name) {
    using enum ScalarType;
    static const std::map<std::string, ScalarType> types{{"unsigned_char", UInt8},
                                                         {"char", Int8},
                                                         {"signed_char", Int8},
                                                         {"unsigned_short", UInt16},
                                                         {"short", Int16},
                                                         {"unsigned_int", UInt32},
                                                         {"int", Int32},
                                                         {"vtkidtype", Int32},
                                                         {"unsigned_long", UInt64},
                                                         {"long", Int64},
                                                         {"float", Float32},
                                                         {"double", Float64}};
    for (const ScalarTraits& traits : scalarTypes)
        if (lowercased(name) == fmt::format("vtktype{}", traits.name)) return traits.type;
    if (!types.contains(lowercased(name)))
        throw BadData(fmt::format("its arrays of \"{}\" are not supported.", name));
    return types.at(lowercased(name));
}

class LegacyReader {
public:
    explicit LegacyReader(const SharedFile& file) : m_file(file), m_words(file) {}

    std::vector<Dataset> datasets() {
        m_words.line();
        const std::string title = m_words.line();
        m_binary = lowercased(m_words.word()) == "binary";
        for (std::string keyword = m_words.word(false); !keyword.empty(); keyword = m_words.word(false))
            take(lowercased(keyword));
        if (m_datasets.empty())
            throw Damaged("the file is truncated, or holds no array on its points or cells.");
        for (Dataset& dataset : m_datasets) dataset.metadata = {{"title", title, true}};
        return m_datasets;
    }

private:
    Real3 triple(std::string_view what) {
        Real3 values;
        for (int axis = 0; axis < 3; ++axis) values[axis] = parseFinite(m_words.word(), what);
        return values;
    }

    void take(const std::string& keyword) {
        if (keyword == "dataset") {
            const std::string kind = m_words.word();
            if (lowercased(kind) != "structured_points" && lowercased(kind) != "rectilinear_grid")
                throw BadData(
                    fmt::format("it holds a {}, and only structured points and rectilinear grids are "
                                "supported. Resample it to an image first.",
                                kind));
        } else if (keyword == "point_data" || keyword == "cell_data") {
            m_ofCells = keyword == "cell_data";
            m_words.count();
        } else if (!takeGrid(keyword)) {
            takeArrays(keyword);
        }
    }

    bool takeGrid(const std::string& keyword) {
        if (keyword == "dimensions") {
            for (int axis = 0; axis < 3; ++axis) m_grid.points[axis] = m_words.count();
        } else if (keyword == "extent") {
            for (int axis = 0; axis < 3; ++axis) {
                m_firstIndex[axis] = parseFinite(m_words.word(), "the extent");
                m_grid.points[axis] =
                    std::llround(parseFinite(m_words.word(), "the extent") - m_firstIndex[axis] + 1);
            }
        } else if (keyword == "spacing" || keyword == "aspect_ratio") {
            m_spacing = triple("the spacing");
        } else if (keyword == "origin") {
            m_grid.geometry.origin = triple("the origin");
        } else if (keyword == "direction") {
            for (int entry = 0; entry < 9; ++entry)
                m_grid.geometry.direction[entry % 3][entry / 3] =
                    parseFinite(m_words.word(), "the direction");
        } else if (keyword == "x_coordinates" || keyword == "y_coordinates" || keyword == "z_coordinates") {
            takeCoordinates(keyword.front() - 'x');
        } else {
            return false;
        }
        return true;
    }

    void takeCoordinates(int axis) {
        const std::int64_t length = m_words.count();
        const StoredArray array{{{AxisRole::X, length}}, legacyType(m_words.word()), m_binary};
        if (length != m_grid.points[axis]) throw BadData("its coordinates are not as many as its points.");
        const Dataset row =
            converted({.layout = array.layout(), .source = takeValues(array)}, ScalarType::Float64);
        std::vector<double>& values = m_grid.coordinates.at(axis);
        values.resize(length);
        row.source->read({}, row.layout.image.region(), std::as_writable_bytes(std::span(values)));
        takeMetadata(1);
    }

    void takeArrays(const std::string& keyword) {
        const std::string name = m_words.word();
        const std::map<std::string, int> fixed{{"vectors", 3},   {"normals", 3},    {"tensors", 9},
                                               {"tensors6", 6},  {"global_ids", 1}, {"pedigree_ids", 1},
                                               {"edge_flags", 1}};
        const ScalarType colours = m_binary ? ScalarType::UInt8 : ScalarType::Float32;
        if (fixed.contains(keyword)) {
            takeArray(name, m_words.word(), fixed.at(keyword), tuples());
        } else if (keyword == "scalars") {
            const std::string type = m_words.word();
            const std::string rest = m_words.restOfLine();
            // The name of a lookup table should follow, but is often left out.
            if (m_words.takes("lookup_table")) m_words.restOfLine();
            takeArray(name, type, rest.empty() ? 1 : parseInteger(rest, "the number of components"),
                      tuples());
        } else if (keyword == "color_scalars") {
            takeColours(name);
        } else if (keyword == "texture_coordinates") {
            const std::int64_t components = m_words.count();
            takeArray(name, m_words.word(), components, tuples());
        } else if (keyword == "lookup_table") {
            passOver(colours, checkedProduct(m_words.count(), 4));
        } else if (keyword == "field") {
            for (std::int64_t left = m_words.count(); left > 0; --left) takeFieldArray();
        } else {
            throw BadData(fmt::format("\"{}\" stands where a keyword should. An array may have more values "
                                      "than its grid, or decimal commas.",
                                      keyword.substr(0, 40)));
        }
    }

    /// Reads an array of colours. VTK writes all scalars of bytes as colours, which text spells as fractions
    /// of 255.
    void takeColours(const std::string& name) {
        takeArray(name, m_binary ? "unsigned_char" : "float", m_words.count(), tuples());
        Dataset& dataset = m_datasets.back();
        if (!m_binary) dataset.rescale.slope = 255;
        dataset = converted(dataset, ScalarType::UInt8);
        dataset.isColour = dataset.layout.image.channels > 1;
        dataset.channelNames.clear();
    }

    void takeFieldArray() {
        const std::string name = m_words.word();
        if (name == "NULL_ARRAY") return;
        const std::int64_t components = m_words.count();
        const std::int64_t count = m_words.count();
        takeArray(name, m_words.word(), components, count, m_ofCells.has_value());
    }

    std::int64_t tuples() const {
        return m_grid.arrayOf(ScalarType::UInt8, 1, m_ofCells.value_or(false)).checkedBytes();
    }

    /// Reads one array. Only numbers that lie on the grid make a dataset.
    void takeArray(const std::string& name, const std::string& typeName, std::int64_t components,
                   std::int64_t count, bool mayBeOnGrid = true) {
        const std::string kind = lowercased(typeName);
        const std::int64_t values = checkedProduct(components, count);
        const ScalarType type = kind == "bit" || kind == "variant" || kind.ends_with("string")
                                    ? ScalarType::UInt8
                                    : legacyType(typeName);
        if (kind == "variant" || kind.ends_with("string")) {
            passOverStrings(values, m_binary && kind != "variant");
        } else if (!mayBeOnGrid || count != tuples()) {
            passOver(type, kind == "bit" && m_binary ? divideRoundingUp<std::int64_t>(values, 8) : values);
        } else {
            const bool ofCells = m_ofCells.value_or(false);
            StoredArray array = m_grid.arrayOf(type, components, ofCells);
            array.bigEndian = m_binary;
            Dataset& dataset =
                m_datasets.emplace_back(placedGrid().datasetOf(percentDecoded(name), array, ofCells));
            dataset.source = kind == "bit" && m_binary ? takeBits(array) : takeValues(array);
            if (kind == "bit") dataset.kind = ValueKind::Mask;
            if (std::vector<std::string> names = takeMetadata(components); !names.empty())
                dataset.channelNames = std::move(names);
            return;
        }
        takeMetadata(components);
    }

    VtkGrid placedGrid() const {
        VtkGrid grid = m_grid;
        for (int axis = 0; axis < 3 && m_spacing; ++axis) grid.geometry.setSpacing(axis, (*m_spacing)[axis]);
        grid.geometry.origin = grid.geometry.worldPosition(m_firstIndex);
        return grid;
    }

    /// Reads the metadata that may follow an array, up to an empty line. Returns the names of its components,
    /// if each has one.
    std::vector<std::string> takeMetadata(std::int64_t components) {
        std::vector<std::string> names;
        if (!m_words.takes("metadata")) return names;
        m_words.line();
        for (std::string line = m_words.line(); !line.empty(); line = m_words.line())
            while (line == "COMPONENT_NAMES" && std::ssize(names) < std::min(components, maxChannels))
                names.push_back(percentDecoded(m_words.line()));
        return std::ranges::count(names, "") == 0 ? names : std::vector<std::string>();
    }

    /// Skips an array's values, and returns the offset where they began.
    std::int64_t passOver(ScalarType type, std::int64_t values) {
        if (m_binary) m_words.line();
        const std::int64_t start = m_words.offset();
        if (m_binary) m_words.skip(checkedProduct(values, bytesOf(type)));
        for (; !m_binary && values > 0; --values) m_words.word();
        return start;
    }

    void passOverStrings(std::int64_t values, bool haveLengths) {
        m_words.line();
        m_file->require(m_words.offset(), values, "an array");
        for (; values > 0; --values)
            if (haveLengths)
                m_words.skipBinaryString();
            else
                m_words.line();
    }

    std::shared_ptr<const Source> takeValues(const StoredArray& array) {
        return array.source(
            Payload{.file = m_file,
                    .offset = passOver(array.type, array.checkedBytes() / bytesOf(array.type)),
                    .spelling = m_binary ? Spelling::Binary : Spelling::Decimal});
    }

    std::shared_ptr<const Source> takeBits(const StoredArray& array) {
        const auto bytes = divideRoundingUp<std::int64_t>(array.checkedBytes(), 8);
        return array.source(
            bytesOfBits(bytesInPlace(m_file, passOver(array.type, bytes), bytes), array.checkedBytes()));
    }

    SharedFile m_file;
    VtkWords m_words;
    bool m_binary = false;
    VtkGrid m_grid;
    std::optional<Real3> m_spacing;
    Real3 m_firstIndex;
    /// Whether the current arrays are cell data and not point data. Unset before the first array of either.
    std::optional<bool> m_ofCells;
    std::vector<Dataset> m_datasets;
};

}  // namespace

Format vtkFormat() {
    return {.name = "VTK",
            .extensions = {"vtk"},
            .recognises =
                [](const SharedFile&, std::string_view head) {
                    return lowercased(withoutByteOrderMark(head).substr(0, 14)) == "# vtk datafile";
                },
            .open = [](const SharedFile& file, const OpenOptions&) { return LegacyReader(file).datasets(); }};
}

}  // namespace texelscope
