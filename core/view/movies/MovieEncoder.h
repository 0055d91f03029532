#pragma once

#include "core/backend/Storage.h"
#include "core/base/Task.h"
#include <QImage>
#include <filesystem>

namespace texelscope {

inline constexpr std::array<std::string_view, 3> movieExtensions{"mp4", "webm", "webp"};

/// Writes pictures of one size as a movie. Failures are BadData.
class MovieEncoder : public Interface {
public:
    /// The picture must be of Format_RGB32.
    virtual void add(const QImage& picture) = 0;
    virtual void finish() = 0;
};

bool isMovieFile(const std::filesystem::path& path);
/// Whether ffmpeg is on the PATH. WebP does not need it.
bool hasFfmpeg();
/// Throws FileError if the format of a path's extension cannot be written here.
void requireEncoderFor(const std::filesystem::path& path);

/// An encoder for the format of `path`, which writes to `file`.
std::unique_ptr<MovieEncoder> encoderFor(const std::filesystem::path& path, const std::filesystem::path& file,
                                         const QSize& size, double rate, const Task& task);

}  // namespace texelscope
