#include <fmt/format.h>

#include <QUrl>
#include <map>

#include "core/data/Text.h"
#include "core/io/TextHeader.h"
#include "core/io/formats/Formats.h"
#include "core/io/formats/Vtk.h"

namespace texelscope {
namespace {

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
                                                         {"vtktypeuint64", UInt64},
                                                         {"vtktypeint64", Int64},
                                                         {"float", Float32},
                                                         {"double", Float64}};
    if (!types.contains(lowercased(name)))
        throw BadData(fmt::format("its arrays of \"{}\" are not supported.", name));
    return types.at(lowercased(name));
}

class LegacyReader {
public:
    explicit LegacyReader(SharedFile file) : m_file(std::move(file)) {}

    std::vector<Dataset> datasets() {
        line();
        const std::string title = line();
        m_binary = lowercased(word()) == "binary";
        for (std::string keyword = word(false); !keyword.empty(); keyword = word(false))
            take(lowercased(keyword));
        if (m_datasets.empty())
            throw BadData("the file is truncated, or holds no array on its points or cells.");
        for (Dataset& dataset : m_datasets) dataset.metadata = {{"title", title, true}};
        return m_datasets;
    }

private:
    /// 0 at the end of the file.
    char peek() {
        if (m_offset < m_windowStart || m_offset >= m_windowStart + std::ssize(m_window))
            m_window = m_file->text(m_windowStart = m_offset, 1 << 16);
        return m_window.empty() ? '\0' : m_window[m_offset - m_windowStart];
    }

    std::string line() {
        std::string text;
        for (; peek() != '\n' && peek() != '\0'; ++m_offset) text += peek();
        ++m_offset;
        return std::string(trimmed(text));
    }

    std::string word(bool required = true) {
        while (std::isspace(static_cast<unsigned char>(peek())) != 0) ++m_offset;
        std::string text;
        for (; static_cast<unsigned char>(peek()) > ' '; ++m_offset) text += peek();
        if (text.empty() && required) throw BadData("the file is truncated. Copy or export it again.");
        return text;
    }

    std::int64_t count() { return parseInteger(word(), "a count"); }

    Real3 triple(std::string_view what) {
        Real3 values;
        for (int axis = 0; axis < 3; ++axis) values[axis] = parseFinite(word(), what);
        return values;
    }

    void take(const std::string& keyword) {
        if (keyword == "dataset") {
            if (const std::string kind = word(); lowercased(kind) != "structured_points")
                throw BadData(fmt::format(
                    "it holds a {}, and only structured points are supported. Resample it to an image first.",
                    kind));
        } else if (keyword == "dimensions") {
            for (int axis = 0; axis < 3; ++axis) m_grid.points[axis] = count();
        } else if (keyword == "spacing" || keyword == "aspect_ratio") {
            const Real3 spacing = triple("the spacing");
            for (int axis = 0; axis < 3; ++axis) m_grid.geometry.setSpacing(axis, spacing[axis]);
        } else if (keyword == "origin") {
            m_grid.geometry.origin = triple("the origin");
        } else if (keyword == "direction") {
            for (int row = 0; row < 3; ++row)
                for (int axis = 0; axis < 3; ++axis)
                    m_grid.geometry.direction[axis][row] = parseFinite(word(), "the direction");
        } else if (keyword == "point_data" || keyword == "cell_data") {
            m_ofCells = keyword == "cell_data";
            count();
        } else if (keyword == "metadata") {
            line();
            while (!line().empty()) {
            }
        } else {
            takeArrays(keyword);
        }
    }

    void takeArrays(const std::string& keyword) {
        const std::string name = word();
        const std::map<std::string, int> fixed{{"vectors", 3},  {"normals", 3},    {"tensors", 9},
                                               {"tensors6", 6}, {"global_ids", 1}, {"pedigree_ids", 1}};
        const ScalarType colours = m_binary ? ScalarType::UInt8 : ScalarType::Float32;
        if (fixed.contains(keyword)) {
            addArray(name, legacyType(word()), fixed.at(keyword));
        } else if (keyword == "scalars") {
            const ScalarType type = legacyType(word());
            const std::string rest = line();
            // The name of a lookup table should follow, but is often left out.
            if (const std::int64_t start = m_offset; lowercased(word(false)) != "lookup_table")
                m_offset = start - 1;
            addArray(name, type, rest.empty() ? 1 : parseInteger(rest, "the number of components"));
        } else if (keyword == "color_scalars") {
            addArray(name, colours, count());
            m_datasets.back().isColour = true;
        } else if (keyword == "texture_coordinates") {
            const std::int64_t components = count();
            addArray(name, legacyType(word()), components);
        } else if (keyword == "lookup_table") {
            passOver(colours, checkedProduct(count(), 4));
        } else if (keyword == "field") {
            for (std::int64_t left = count(); left > 0; --left) takeFieldArray();
        } else {
            throw BadData(fmt::format("\"{}\" stands where a keyword should. An array may have more values "
                                      "than its grid, or decimal commas.",
                                      keyword.substr(0, 40)));
        }
    }

    void takeFieldArray() {
        std::string name = word();
        if (name == "METADATA") {
            take("metadata");
            name = word();
        }
        const std::int64_t components = count();
        const std::int64_t tuples = count();
        const ScalarType type = legacyType(word());
        if (m_ofCells && tuples == m_grid.sizeOf(*m_ofCells).product())
            addArray(name, type, components);
        else
            passOver(type, checkedProduct(components, tuples));
    }

    /// Returns where the values began.
    std::int64_t passOver(ScalarType type, std::int64_t values) {
        line();
        const std::int64_t start = m_offset;
        if (m_binary) m_file->require(start, checkedProduct(values, bytesOf(type)), "an array");
        if (m_binary) m_offset += values * bytesOf(type);
        for (; !m_binary && values > 0; --values) word();
        return start;
    }

    void addArray(const std::string& name, ScalarType type, std::int64_t components) {
        StoredArray array = m_grid.arrayOf(type, components, m_ofCells.value_or(false));
        array.bigEndian = m_binary;
        Dataset& dataset = m_datasets.emplace_back(m_grid.datasetOf(
            QUrl::fromPercentEncoding(name.c_str()).toStdString(), array, m_ofCells.value_or(false)));
        dataset.source = array.source(Payload{.file = m_file,
                                              .offset = passOver(type, array.checkedBytes() / bytesOf(type)),
                                              .spelling = m_binary ? Spelling::Binary : Spelling::Decimal});
    }

    SharedFile m_file;
    std::int64_t m_offset = 0;
    std::string m_window;
    std::int64_t m_windowStart = 0;
    bool m_binary = false;
    VtkGrid m_grid;
    /// Nothing before the first array of points or cells.
    std::optional<bool> m_ofCells;
    std::vector<Dataset> m_datasets;
};

}  // namespace

Index3 VtkGrid::sizeOf(bool ofCells) const {
    Index3 size = points;
    for (int axis = 0; axis < 3; ++axis)
        if (ofCells && size[axis] > 1) --size[axis];
    return size;
}

StoredArray VtkGrid::arrayOf(ScalarType type, std::int64_t components, bool ofCells) const {
    return StoredArray::of({sizeOf(ofCells), components, type});
}

Dataset VtkGrid::datasetOf(std::string name, const StoredArray& array, bool ofCells) const {
    Dataset dataset{.name = std::move(name), .layout = array.layout(), .geometry = geometry};
    dataset.geometry.origin = geometry.worldPosition((points - sizeOf(ofCells)).as<double>() * 0.5);
    const std::int64_t channels = dataset.layout.image.channels;
    dataset.isColour = array.type == ScalarType::UInt8 && (channels == 3 || channels == 4);
    if (channels == 3 && !dataset.isColour) dataset.channelNames = {"x", "y", "z"};
    return dataset;
}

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
