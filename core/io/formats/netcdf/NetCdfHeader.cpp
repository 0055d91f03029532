#include "core/io/formats/netcdf/NetCdfHeader.h"

#include <algorithm>

#include "core/data/VisitScalar.h"
#include "core/io/arrays/MissingData.h"
#include "core/io/arrays/StoredArray.h"
#include "core/io/formats/netcdf/NetCdf.h"

namespace texelscope {
namespace {

int netCdfNumberOf(ScalarType type) {
    return static_cast<int>(netCdfTypes.rend() -
                            std::ranges::find(netCdfTypes.rbegin(), netCdfTypes.rend(), type));
}

class ClassicWriter {
public:
    explicit ClassicWriter(bool wide) : m_wide(wide), m_text(m_wide ? "CDF\5" : "CDF\2") {}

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

    /// Writes a list of attributes. Attributes that hold stored numbers have their variable's type. Other
    /// numbers are doubles.
    void attributes(Attributes all, ScalarType own) {
        std::erase_if(all, [](const Attribute& attribute) {
            return attribute.text.empty() && attribute.numbers.empty();
        });
        list(AttributeList, std::ssize(all));
        for (const auto& [key, text, numbers, hasFloats] : all) {
            const ScalarType type =
                isOneOf(key, "_fillvalue valid_range flag_values flag_masks") ? own : ScalarType::Float64;
            name(key);
            number(numbers.empty() ? netCdfText : netCdfNumberOf(type), 4);
            counted(numbers.empty() ? text : bigEndianScalars(type, numbers),
                    numbers.empty() ? std::ssize(text) : std::ssize(numbers));
        }
    }

private:
    bool m_wide;
    std::string m_text;
};

std::int64_t paddedBytesOf(const NetCdfHeader::Variable& variable, const NetCdfHeader& header) {
    std::int64_t bytes = bytesOf(variable.type);
    for (const std::int64_t index : variable.dimensions) bytes *= header.dimensions.at(index).second;
    return divideRoundingUp<std::int64_t>(bytes, 4) * 4;
}

std::string classicHeader(const NetCdfHeader& header, std::int64_t offset) {
    constexpr int lastClassicType = 6;
    // Before CDF-5, only the last variable may be larger than 4 GiB.
    ClassicWriter out(std::ranges::any_of(header.variables, [&](const NetCdfHeader::Variable& variable) {
        return netCdfNumberOf(variable.type) > lastClassicType ||
               (&variable != &header.variables.back() && paddedBytesOf(variable, header) > UINT32_MAX);
    }));
    out.count(0);
    out.list(DimensionList, std::ssize(header.dimensions));
    for (const auto& [name, length] : header.dimensions) {
        out.name(name);
        out.count(length);
    }
    out.attributes(header.attributes, ScalarType::Float64);
    out.list(VariableList, std::ssize(header.variables));
    for (const NetCdfHeader::Variable& variable : header.variables) {
        out.name(variable.name);
        out.count(std::ssize(variable.dimensions));
        for (const std::int64_t index : variable.dimensions) out.count(index);
        out.attributes(variable.attributes, variable.type);
        out.number(netCdfNumberOf(variable.type), 4);
        out.count(paddedBytesOf(variable, header));
        out.number(std::exchange(offset, offset + paddedBytesOf(variable, header)), 8);
    }
    return out.text();
}

}  // namespace

std::string NetCdfHeader::encoded() const {
    return classicHeader(*this, std::ssize(classicHeader(*this, 0)));
}

std::string bigEndianScalars(ScalarType type, const std::vector<double>& values) {
    std::string text(values.size() * bytesOf(type), '\0');
    const WritableBytes bytes = std::as_writable_bytes(std::span(text));
    visitScalar(type, [&]<class T>() {
        for (std::int64_t index = 0; const double value : values)
            storeScalar<T>(bytes.data(), index++, saturatedCast<T>(value));
    });
    reverseBytes(bytes, bytesOf(type));
    return text;
}

}  // namespace texelscope
