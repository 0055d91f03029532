#pragma once

#include "core/data/Dataset.h"

#include <filesystem>
#include <functional>

class QSaveFile;
struct isal_zstream;  // NOLINT(readability-identifier-naming): it is ISA-L's.

namespace texelscope {

/// Throws BadData if something is at `path`, unless it is a file and may be replaced.
void requireReplaceable(const std::filesystem::path& path, bool replace);

/// Throws BadData, with the system's reason if there is one.
[[noreturn]] void failToWrite(std::string_view reason = {});

/// A file being written. It appears under its name at `commit`, whole, or not at all. Failures are BadData.
class Output {
public:
    /// `replaces` is whether a companion may replace a file.
    explicit Output(const std::filesystem::path& path, Task task = {}, bool replaces = false);
    Output(const Output&) = delete;
    Output& operator=(const Output&) = delete;
    ~Output();

    const std::filesystem::path& path() const { return m_path; }
    /// A second file, which appears with this one.
    Output& companion(const std::filesystem::path& path);
    /// From here on, everything is written through gzip.
    void compress();

    void write(Bytes bytes);
    void write(std::string_view text) { write(std::as_bytes(std::span(text))); }

    template <class Plain>
    void writePlain(const Plain& header) {
        write(std::as_bytes(std::span(&header, 1)));
    }

    /// Where the next write goes.
    std::int64_t size() const;
    void seek(std::int64_t offset);

    const Task& task() const { return m_task; }

    /// Hands over some of a dataset's images, in pieces of whole rows.
    void forEachSlab(const Dataset& dataset, const std::vector<Subresource>& images,
                     const std::function<void(Bytes)>& take) const;

    /// Writes every image of a dataset without faces or levels: x fastest, then y, z, frames and layers.
    void writeTexels(const Dataset& dataset);

    void commit();

private:
    [[noreturn]] void fail() const;

    void writeStored(Bytes bytes);
    void deflate(Bytes bytes, bool last);

    std::filesystem::path m_path;
    std::unique_ptr<QSaveFile> m_file;
    Task m_task;
    bool m_replaces;
    std::unique_ptr<Output> m_companion;
    std::unique_ptr<isal_zstream> m_deflater;
    std::vector<std::uint8_t> m_deflaterMemory;
};

}  // namespace texelscope
