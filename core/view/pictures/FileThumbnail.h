#pragma once

#include <QImage>
#include <filesystem>

namespace texelscope {

/// A small picture of a file's main dataset, no larger than a square of `side` pixels. It is made on the host
/// from a fitting mip, or from some of the rows, so that it costs little. Throws FileError.
QImage fileThumbnailOf(const std::filesystem::path& path, int side);

}  // namespace texelscope
