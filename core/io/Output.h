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

    /// Hands over level 0 of a dataset in pieces of whole rows: x fastest, then y, z, frames and layers.
    void forEachSlab(const Dataset& dataset, const std::function<void(Bytes)>& take) const;

    /// Writes the texels in that order.
    void writeTexels(const Dataset& dataset);

    void commit();

private:
    [[noreturn]] void fail() const;

    std::unique_ptr<QSaveFile> m_file;
    Task m_task;
};

}  // namespace texelscope
