#pragma once

#include "core/io/Format.h"

namespace texelscope {

struct SaveOptions {
    /// The type to store. By default the values keep theirs.
    std::optional<ScalarType> type;
    /// For filtered data, the type it had before. A format that cannot hold the result gets this, with a
    /// warning.
    std::optional<ScalarType> typeBeforeFiltering;
    bool replace = false;
};

/// Whether saving with these options would be accepted by the format.
bool canHold(const Format& format, const Dataset& dataset, const SaveOptions& options);

/// Writes the format that the extension names, and returns warnings about what it could not keep.
/// Everything that can be refused is refused before a texel is read. Failures are FileError.
Warnings save(const Dataset& dataset, const std::filesystem::path& path, const SaveOptions& options,
              const Task& task = {});

}  // namespace texelscope
