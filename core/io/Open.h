#pragma once

#include "core/io/Format.h"

namespace texelscope {

/// The extension of a workspace file, which only the window opens.
inline constexpr std::string_view workspaceExtension = "texelscope";

struct Demo {
    /// The name that is given in place of a path, such as "demo:phantom".
    std::string_view name;
    std::string_view title;
    Dataset (*make)();
};

std::span<const Demo> demos();

/// The datasets in a file or folder. There is at least one.
struct Contents {
    std::string format;
    std::vector<Dataset> datasets;

    bool prefersFirst = false;
    /// Every file that was read, or the folder that holds them. A demo or a URL has none.
    std::vector<std::filesystem::path> files;

    /// The index of the main dataset. Unless the format `prefersFirst`, that is the largest dataset that is
    /// not auxiliary, with ties broken alphabetically.
    std::size_t preferred() const;

    /// The names of the datasets in a folder of unrelated files, which has no main dataset, each with the
    /// files of a stack in brackets. The list is empty for any other contents.
    std::vector<std::string> unrelatedNames() const;
    /// The index of the dataset with this name. Throws BadData that lists the names if there is none.
    std::size_t indexOf(std::string_view name) const;
    /// Adds the dataset that a name stands for, if no dataset has that name. A name such as "u,v,w" adds the
    /// field of those components, and throws BadData if they make none. The name of one picture in a folder's
    /// stack adds that picture.
    void addFieldNamed(const std::string& name);
};

/// Opens a file, a folder, a demo or the URL of a Zarr store, reading headers only. Every failure, now or
/// when the texels are read, is a FileError.
Contents openPath(const std::filesystem::path& path, const OpenOptions& options = {});

/// Gives a dataset's channels names if they have none, and marks narrow integer colours as normalised.
void completeDescription(Dataset& dataset);

/// Whether a folder is itself one file of a format, as a Zarr store is.
bool isStore(const std::filesystem::path& folder);
/// The format that recognises a file, or null if none does.
const Format* formatOf(const SharedFile& file);

/// The neighbouring files whose names suggest that they are headers for `data`, such as head.mhd for
/// head.raw.
std::vector<std::filesystem::path> headersBeside(const std::filesystem::path& data);
/// The header of a header/data pair, such as head.mhd for head.raw. Any other path is returned unchanged.
std::filesystem::path headerFor(const std::filesystem::path& path);

/// The last part of a path, for labels.
std::string displayName(const std::filesystem::path& path);

}  // namespace texelscope
