#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace texelscope {

/// The files that a dataset was read from.
struct Provenance {
    /// The name of the files' format.
    std::string format;
    /// The one file or store that describes the dataset, or a remote store's URL. The path is empty for a
    /// series of files.
    std::filesystem::path header;
    /// Every file that the dataset needs, or the folder that holds them. A remote store has none.
    std::vector<std::filesystem::path> files;
};

}  // namespace texelscope
