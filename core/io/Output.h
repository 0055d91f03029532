#pragma once

#include "core/data/Dataset.h"

#include <filesystem>
#include <functional>

class QSaveFile;

namespace texelscope {

/// Throws BadData if something is at `path`, unless it is a file and may be replaced.
void requireReplaceable(const std::filesystem::path& path, bool replace);

/// A file being written. It appears under its name at `commit`, whole, or not at all. Failures are BadData.
class Output {
public:
    explicit Output(const std::filesystem::path& path, Task task = {});
    Output(const Output&) = delete;
    Output& operator=(const Output&) = delete;
    ~Output();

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

    /// Writes every image: x fastest, then y, z, frames and layers.
    void writeTexels(const Dataset& dataset);

    void commit();

private:
    [[noreturn]] void fail() const;

    std::unique_ptr<QSaveFile> m_file;
    Task m_task;
};

}  // namespace texelscope
