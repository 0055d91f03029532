#pragma once

#include "core/base/HostBuffer.h"
#include "core/io/store/FileStamp.h"

#include <filesystem>
#include <string>

namespace texelscope {

/// A regular file, open for reading at any offset from any thread. The file is never mapped, so a program
/// that rewrites it causes StaleFile and not a crash. Other failures are BadData.
class File {
public:
    explicit File(std::filesystem::path path);
    File(const File&) = delete;
    File& operator=(const File&) = delete;
    ~File();

    const std::filesystem::path& path() const { return m_path; }
    std::int64_t size() const { return m_stamp.size; }
    /// The file's stamp at the time when it was opened.
    const FileStamp& stamp() const { return m_stamp; }
    void requireUnchanged() const { m_stamp.requireSame(FileStamp::ofOpen(m_descriptor), m_path); }

    /// Throws Truncated, naming `field`, unless the file holds `count` bytes at `offset`.
    void require(std::int64_t offset, std::int64_t count, std::string_view field) const;

    void read(std::int64_t offset, WritableBytes out) const;

    /// Reads `count` bytes at `offset`, or fewer at the end of the file.
    std::string text(std::int64_t offset, std::int64_t count) const;

    /// The files that were opened because this file names them.
    const std::vector<std::filesystem::path>& dataFiles() const { return m_dataFiles; }

private:
    friend std::shared_ptr<const File> openDataFile(const File& header, const std::filesystem::path& name);
    std::filesystem::path m_path;
    int m_descriptor = -1;
    FileStamp m_stamp;
    /// The list behind `dataFiles`. Only the thread that reads the header adds to it.
    mutable std::vector<std::filesystem::path> m_dataFiles;
};

using SharedFile = std::shared_ptr<const File>;

/// Opens a file that the header in `header` names, relative to that header.
SharedFile openDataFile(const File& header, const std::filesystem::path& name);

/// Reads a header of plain numbers, as it lies in a little-endian file.
template <class Header>
Header readHeader(const File& file, std::int64_t offset) {
    Header header{};
    file.require(offset, sizeof header, "the header");
    file.read(offset, std::as_writable_bytes(std::span(&header, 1)));
    return header;
}

/// Throws BadData, for a reader that finds that a file's header has changed since it was opened.
[[noreturn]] void failAsChanged();

}  // namespace texelscope
