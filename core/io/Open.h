#pragma once

#include "core/io/Contents.h"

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
