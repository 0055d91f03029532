#pragma once

#include "core/io/Format.h"

namespace texelscope {

struct SaveOptions {
    /// The type to store. By default the values keep theirs.
    std::optional<ScalarType> type;
    /// The type that filtered data had before filtering. A format that cannot hold the result's type gets
    /// this type, with a warning.
    std::optional<ScalarType> typeBeforeFiltering;
    bool replace = false;
    /// Whether a picture that changes its type keeps its numbers, and not its look.
    bool keepValues = false;
    /// Whether free-form metadata is copied even into another format than it came from.
    bool keepMetadata = false;
    /// Whether to compress, in the formats that have the choice. By default only masks and labels are
    /// compressed.
    std::optional<bool> compress;
    /// Files that must survive, besides those that the datasets are read from.
    std::vector<std::filesystem::path> inputs;
};

/// Whether saving with these options would be accepted by the format.
bool canHold(const Format& format, const Dataset& dataset, const SaveOptions& options);

/// The files and folders that exist, and that saving would replace. Throws FileError for whatever `save`
/// would refuse even with `replace`.
std::vector<std::filesystem::path> filesReplacedBy(const Dataset& dataset, const std::filesystem::path& path,
                                                   const SaveOptions& options);
/// Whether saving to `path` may write the file `other`, as itself or as its data file.
bool savingWrites(const std::filesystem::path& path, const std::filesystem::path& other);

/// Writes the format that the extension names, and returns warnings about what it could not keep.
/// Everything that can be refused is refused before a texel is read. Failures are FileError.
Warnings save(const Dataset& dataset, const std::filesystem::path& path, const SaveOptions& options,
              const Task& task = {});
/// Saves the dataset at index `main`, and as many of the others as the format can hold. A warning names the
/// rest.
Warnings save(std::span<const Dataset> datasets, std::size_t main, const std::filesystem::path& path,
              const SaveOptions& options, const Task& task = {});

}  // namespace texelscope
