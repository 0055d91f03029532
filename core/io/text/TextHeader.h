#pragma once

#include "core/data/Dataset.h"
#include "core/io/store/File.h"

#include <map>

namespace texelscope {

/// Reads the lines at the start of a file, without a byte-order mark. Lines end in LF or CR LF, or in a lone
/// CR if the first line does.
class LineReader {
public:
    explicit LineReader(const File& file);

    /// The next line, or nothing at the end of the file.
    std::optional<std::string> next();

    /// The lines that are left, trimmed, without the empty ones.
    std::vector<std::filesystem::path> remainingAsPaths();

    /// Where the next line starts.
    std::int64_t offset() const { return m_offset; }

private:
    const File& m_file;
    std::int64_t m_offset = 0;
    std::int64_t m_lines = 0;
    /// The character that ends a line. There is only one, since the binary data after a header may begin with
    /// the other.
    char m_lineEnd = '\n';
};

/// A header's fields, found whatever the case and spacing of their keys. Failures are BadData.
class HeaderFields {
public:
    using Keys = std::initializer_list<std::string_view>;

    /// The key in lower case, without spaces or underscores.
    static std::string normalised(std::string_view key);

    void add(std::string_view key, std::string_view value);

    /// The value of the first of these synonyms that is present.
    std::optional<std::string> find(Keys keys) const;
    std::string require(std::string_view key) const;
    std::int64_t integer(std::string_view key, std::int64_t fallback) const;
    std::vector<std::int64_t> integers(std::string_view key, std::int64_t count) const;

    /// The numbers of a field: none if it is absent, and otherwise at least `count`.
    std::vector<double> reals(Keys keys, std::size_t count) const;

private:
    std::map<std::string, std::string> m_values;
};

std::string_view withoutByteOrderMark(std::string_view text);

}  // namespace texelscope
