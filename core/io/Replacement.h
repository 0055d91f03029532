#pragma once

#include "core/io/Format.h"

namespace texelscope {

/// Whether `path` is `folder` or lies within it. Both paths must be resolved already.
inline bool isAtOrBelow(const std::filesystem::path& path, const std::filesystem::path& folder) {
    return std::ranges::mismatch(folder, path).in1 == folder.end();
}

/// The existing files and folders that a write to one path would replace.
class Replacement {
public:
    /// Plans the write of one plain file, such as a picture of a view. Failures are BadData.
    explicit Replacement(const std::filesystem::path& path);
    /// Plans the write of datasets in a writer's format. Throws BadData, naming what would go, if the write
    /// would destroy a file that they are read from, or further datasets, arrays or files. Only a file or
    /// store that is written in its own place may be their input.
    Replacement(const std::filesystem::path& path, const Writer& writer, std::span<const Dataset> datasets,
                bool compresses);

    /// The files and folders that are there now, and would be replaced.
    const std::vector<std::filesystem::path>& existing() const { return m_existing; }
    /// Throws BadData if any of `inputs` would be destroyed.
    void requireSpares(std::span<const std::filesystem::path> inputs) const;
    /// Throws BadData that points to --force, if anything would be replaced.
    void requireNone() const;

private:
    void addDataFile(const std::filesystem::path& data);
    void requireNoFurtherContent(const Writer& writer, std::span<const Dataset> datasets) const;
    /// How a message refers to a replaced file: "it" for the path itself, and otherwise the name of the data
    /// file.
    std::string subjectFor(const std::filesystem::path& replaced) const;

    std::filesystem::path m_path;
    std::vector<std::filesystem::path> m_existing;
};

/// Checks the write of one plain file. Throws FileError if the file exists and may not be replaced, or is one
/// of the inputs.
void requireReplaceable(const std::filesystem::path& path, bool replace,
                        std::span<const std::filesystem::path> inputs = {});

}  // namespace texelscope
