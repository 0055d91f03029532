#pragma once

#include <map>

#include "core/io/store/File.h"
#include <optional>

namespace texelscope {

/// A TIFF directory as the file holds it. This class reads private tags, which libtiff drops or misreads
/// where their counts break the rules. Failures are BadData.
class RawDirectory {
public:
    struct Entry {
        std::uint64_t type = 0;
        std::int64_t count = 0;
        /// Where the values are in the file.
        std::int64_t offset = 0;
    };

    /// Reads the file's first directory.
    explicit RawDirectory(SharedFile file);

    /// The next directory, or nothing after the last.
    std::optional<RawDirectory> next() const;
    const SharedFile& file() const { return m_file; }
    bool bigEndian() const { return m_bigEndian; }

    std::optional<Entry> find(int tag) const;
    /// `text`, `doubles` and `integers` give an empty result if the tag is absent, or of another type.
    std::string text(int tag) const;
    std::vector<double> doubles(int tag) const;
    std::vector<std::int64_t> integers(int tag) const;
    std::int64_t integer(int tag, std::int64_t otherwise) const;

    /// An unsigned number of up to 8 bytes anywhere in the file, in its byte order.
    std::int64_t integerAt(std::int64_t offset, int bytes) const;
    double doubleAt(std::int64_t offset) const;

private:
    void load(std::int64_t offset);
    std::vector<std::uint64_t> words(std::int64_t offset, std::int64_t count, int bytes) const;

    SharedFile m_file;
    bool m_bigEndian;
    int m_offsetBytes = 4;
    std::map<std::int64_t, Entry> m_entries;
    std::int64_t m_next = 0;
};

}  // namespace texelscope
