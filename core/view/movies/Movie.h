#pragma once

#include "core/base/Task.h"
#include "core/view/pictures/Shot.h"
#include <QImage>

namespace texelscope {

/// What changes from one picture of a movie to the next.
struct Movie {
    enum class Kind : std::uint8_t { Orbit, Slices, Frames };
    static constexpr int longestOrbit = 3600;
    static constexpr ValueRange allowedRates{0.1, 240};

    /// Why an item has no such movie, as the end of a sentence about it. Empty if it has.
    std::string obstacleFor(const Item& item) const;
    /// The number of pictures.
    std::int64_t lengthFor(const Item& item) const;
    /// Some shots as they are in one of the pictures.
    std::vector<Shot> shotsAt(std::vector<Shot> shots, std::int64_t index) const;

    Kind kind = Kind::Orbit;
    /// The axis that slices go along.
    int axis = 2;
    /// The pictures of one full orbit.
    int orbitLength = 120;
    /// Pictures per second.
    double rate = 24;
};

inline constexpr std::array<std::string_view, 3> movieKindNames{"orbit", "slices", "frames"};

/// Draws the picture of some shots.
using Photographer = std::function<QImage(std::span<const Shot>, const Task&)>;

/// Draws and encodes a movie in the format of the path's extension, and replaces any file that is there. A
/// movie that fails or is cancelled leaves nothing. Returns the size of its pictures. Must not be called on
/// the worker thread.
QSize saveMovie(const Movie& movie, const std::vector<Shot>& shots, const Photographer& draw,
                const std::filesystem::path& path, const Task& task);

/// Draws a movie's pictures, several at a time, and gives them to `take` in order, all of one size and
/// opaque.
void drawMovie(const Movie& movie, const std::vector<Shot>& shots, const Photographer& draw, const Task& task,
               const std::function<void(const QImage&)>& take);

}  // namespace texelscope
