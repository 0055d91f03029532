#include <fmt/format.h>

#include <algorithm>

#include "core/base/Text.h"
#include "core/io/arrays/StoredArray.h"
#include "core/io/arrays/Variables.h"
#include "core/io/formats/Formats.h"
#include "core/io/formats/netcdf/NetCdf.h"
#include "core/io/store/Stream.h"

// The classic format, in its versions 1, 2 and 5. NetCDF's own library gives zeros for what a truncated file
// lacks.

namespace texelscope {
namespace {

class ClassicHeader {
public:
    explicit ClassicHeader(const SharedFile& file)
        : m_size(file->size()), m_stream(Stream::open(file, 0, Compression::None)),
          m_version(take(4).back()) {}

    std::int64_t number(int bytes) {
        std::uint64_t value = 0;
        for (const char byte : take(bytes)) value = (value << 8U) | static_cast<std::uint8_t>(byte);
        return static_cast<std::int64_t>(value & std::numeric_limits<std::int64_t>::max());
    }

    std::int64_t count() { return number(m_version == 5 ? 8 : 4); }
    std::int64_t offset() { return number(m_version == 1 ? 4 : 8); }
    std::string name() { return take(count()); }

    std::int64_t listLength() {
        number(4);
        return count();
    }

    int typeNumber() {
        const std::int64_t type = number(4);
        if (type < 1 || type > std::ssize(netCdfTypes))
            throw BadData(fmt::format("its header is damaged: there is no type {}.", type));
        return static_cast<int>(type);
    }

    Attributes attributes() {
        Attributes all;
        for (std::int64_t left = listLength(); left > 0; --left) {
            Attribute& attribute = all.emplace_back(Attribute{name()});
            const int kind = typeNumber();
            const ScalarType type = netCdfTypes.at(kind - 1);
            std::string data = take(checkedProduct(count(), bytesOf(type)));
            const WritableBytes bytes = std::as_writable_bytes(std::span(data));
            reverseBytes(bytes, bytesOf(type));
            attribute.hasFloats = isFloat(type);
            for (std::size_t at = 0; at < bytes.size() && kind != netCdfText; at += bytesOf(type))
                attribute.numbers.push_back(toDouble(loadNumber(type, &bytes[at])));
            if (kind == netCdfText) attribute.text = data.substr(0, data.find('\0'));
        }
        return all;
    }

private:
    std::string take(std::int64_t bytes) {
        if (bytes > m_size) throw Truncated("the header", bytes, m_size);
        return m_stream->readText(divideRoundingUp<std::int64_t>(bytes, 4) * 4, "the header")
            .substr(0, bytes);
    }

    std::int64_t m_size;
    std::unique_ptr<Stream> m_stream;
    char m_version;
};

struct ClassicVariable {
    Variable variable;
    bool isText = false;
    /// Whether this is a record variable: its first axis is the unlimited one, along which all such variables
    /// are interleaved.
    bool inRecords = false;
    std::int64_t offset = 0;

    std::int64_t recordBytes() const {
        const Shape& shape = variable.array.shape;
        return checkedProduct(productOf({shape.begin() + 1, shape.end()}), bytesOf(variable.array.type));
    }
};

ClassicVariable readClassicVariable(ClassicHeader& header,
                                    const std::vector<std::pair<std::string, std::int64_t>>& dimensions,
                                    std::int64_t records) {
    ClassicVariable read{{header.name()}};
    Variable& variable = read.variable;
    for (std::int64_t left = header.count(); left > 0; --left) {
        const std::int64_t index = header.count();
        if (index >= std::ssize(dimensions))
            throw BadData("its header is damaged: a variable has a dimension that does not exist.");
        const auto& [name, length] = dimensions[index];
        read.inRecords = read.inRecords || length == 0;
        variable.dimensions.push_back(name);
        variable.array.shape.push_back(length == 0 ? records : length);
    }
    variable.attributes = header.attributes();
    const int type = header.typeNumber();
    read.isText = type == netCdfText;
    variable.array.type = netCdfTypes.at(type - 1);
    variable.isNetCdf = true;
    header.count();  // The variable's size, which is wrong beyond 4 GiB.
    read.offset = header.offset();
    return read;
}

std::vector<Dataset> openNetCdf(const SharedFile& file, const OpenOptions& options) {
    if (isHdf5(*file)) return openHdf5(file, options);
    ClassicHeader header(file);
    const std::int64_t records = header.count();
    std::vector<std::pair<std::string, std::int64_t>> dimensions;
    for (std::int64_t left = header.listLength(); left > 0; --left) {
        std::string name = header.name();
        dimensions.emplace_back(std::move(name), header.count());
    }
    VariableSet set;
    set.describe("file", header.attributes());

    std::vector<ClassicVariable> all;
    for (std::int64_t left = header.listLength(); left > 0; --left)
        all.push_back(readClassicVariable(header, dimensions, records));
    // Records are padded to four bytes, unless only one variable has any.
    const std::int64_t padding = std::ranges::count(all, true, &ClassicVariable::inRecords) > 1 ? 4 : 1;
    std::int64_t recordStride = 0;
    for (const ClassicVariable& each : all)
        if (each.inRecords)
            recordStride += divideRoundingUp(std::min(each.recordBytes(), file->size()), padding) * padding;
    for (auto& [variable, isText, inRecords, offset] : all) {
        if (isText) continue;
        variable.array = ChunkedArray::inPlace(file, offset, variable.array.shape, variable.array.type, true,
                                               inRecords ? recordStride : 0);
        set.variables.push_back(std::move(variable));
    }
    return datasetsOf(std::move(set), options);
}

bool recognisesNetCdf(const SharedFile& file, std::string_view head) {
    if (head.starts_with("CDF\1") || head.starts_with("CDF\2") || head.starts_with("CDF\5")) return true;
    return (hasExtension(file->path(), "nc") || hasExtension(file->path(), "nc4")) && isHdf5(*file);
}

}  // namespace

Format netCdfFormat() {
    return {.name = "NetCDF",
            .extensions = {"nc", "nc4", "cdf"},
            .recognises = recognisesNetCdf,
            .open = openNetCdf,
            .writer = Writer{.extensions = {"nc"},
                             .holdsType = [](ScalarType type) { return type != ScalarType::Float16; },
                             .writeSeveral = writeNetCdf,
                             .holdsScaling = [](const Dataset&) { return true; },
                             .datasetNames = netCdfNamesOf,
                             .furtherContent = furtherNetCdfContent},
            .mayBeSparse = true};
}

}  // namespace texelscope
