#pragma once

#include "core/data/Dataset.h"
#include "core/io/store/Staged.h"

#include <cstdio>
#include <filesystem>
#include <functional>

struct isal_zstream;  // NOLINT(readability-identifier-naming): it is ISA-L's.

namespace texelscope {

/// A file being written. The file appears under its name at `commit`, whole, or not at all. Failures are
/// BadData.
class Output {
public:
    explicit Output(const std::filesystem::path& path, Task task = {}, bool compresses = false);
    Output(const Output&) = delete;
    Output& operator=(const Output&) = delete;
    ~Output();

    const std::filesystem::path& path() const { return m_path; }
    /// Whether a format that has the choice should compress its texels.
    bool compresses() const { return m_compresses; }
    /// Opens a second file, which appears with the main file.
    void addDataFile(const std::filesystem::path& path);
    /// The file that `addDataFile` opened, or null if there is none.
    Output* dataFile() const { return m_dataFile.get(); }
    enum class Wrapper : std::uint8_t { Gzip, Zlib };
    /// Deflates everything that is written from now on, until the file ends or `endCompression` is called.
    void compress(Wrapper wrapper = Wrapper::Gzip);
    void endCompression();

    void write(Bytes bytes);
    void write(std::string_view text) { write(std::as_bytes(std::span(text))); }

    template <class Plain>
    void writePlain(const Plain& header) {
        write(std::as_bytes(std::span(&header, 1)));
    }

    /// The offset of the next write.
    std::int64_t size() const;
    void seek(std::int64_t offset);

    const Task& task() const { return m_task; }

    /// Reads some of a dataset's images, and passes them to a callback in slabs of whole rows.
    void forEachSlab(const Dataset& dataset, const std::vector<Subresource>& images,
                     const std::function<void(Bytes)>& take) const;

    /// Writes every image of a dataset without faces or levels: x fastest, then y, z, frames and layers.
    void writeTexels(const Dataset& dataset);

    void commit();

private:
    struct Closer {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };

    void writeStored(Bytes bytes);
    void deflate(Bytes bytes, bool last);
    /// Flushes all that has been written to the disk.
    void finish();

    std::filesystem::path m_path;
    Staged m_staged;
    std::unique_ptr<std::FILE, Closer> m_file;
    Task m_task;
    bool m_compresses;
    std::unique_ptr<Output> m_dataFile;
    std::unique_ptr<isal_zstream> m_deflater;
    std::vector<std::uint8_t> m_deflaterMemory;
};

}  // namespace texelscope
