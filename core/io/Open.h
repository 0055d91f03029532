#pragma once

#include "core/io/Format.h"

namespace texelscope {

/// Only the window opens such a file.
inline constexpr std::string_view workspaceExtension = "texelscope";

struct Demo {
    /// What stands in for a path, such as "demo:phantom".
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
    /// Everything that was read, or the folder that holds it. Empty for a demo.
    std::vector<std::filesystem::path> files;

    /// Unless it `prefersFirst`, the largest dataset that is not auxiliary, ties going alphabetically.
    std::size_t preferred() const;

    /// For a folder of unrelated files, which has no main dataset: the names of its datasets, each with the
    /// files of a stack in brackets. Empty for anything else.
    std::vector<std::string> unrelatedNames() const;
    /// Throws BadData that lists the names.
    std::size_t indexOf(std::string_view name) const;
    /// For a name such as "u,v,w", which is no dataset's: adds the field of those components. Throws BadData
    /// if they make none. For the name of one picture in a folder's stack, adds that picture.
    void addFieldNamed(const std::string& name);
};

/// Opens a file, a folder or a demo, reading headers only. Every failure, now or when the texels
/// are read, is a FileError.
Contents openPath(const std::filesystem::path& path, const OpenOptions& options = {});

/// Gives its channels names if they have none, and takes narrow integers of colour to be normalised.
void completeDescription(Dataset& dataset);

/// Whether a folder is itself one file of a format, as a Zarr store is.
bool isStore(const std::filesystem::path& folder);
/// The format that recognises a file. Null if none does.
const Format* formatOf(const SharedFile& file);

/// The files beside this one whose names say that it may be their data, such as head.mhd for head.raw.
std::vector<std::filesystem::path> headersBeside(const std::filesystem::path& data);
/// For the data half of a pair such as head.mhd and head.raw, the header. For any other path, that path.
std::filesystem::path headerFor(const std::filesystem::path& path);

/// The last part of a path, for labels.
std::string displayName(const std::filesystem::path& path);

}  // namespace texelscope
