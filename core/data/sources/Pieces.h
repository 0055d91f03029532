#pragma once

#include "core/data/Dataset.h"

#include <functional>

// Going through a dataset in pieces that fit in memory.

namespace texelscope {

struct Piece {
    Subresource image;
    Region region;
};

/// The size of the bricks in which to go through an image. Each side is a multiple of `unit`'s. A brick is as
/// large as `chunkSize` if `mostTexels` allow that, and grows along x, y and z to the usual size.
Index3 brickFor(const Index3& size, const Index3& chunkSize, std::int64_t mostTexels,
                const Index3& unit = {1, 1, 1});
/// The same for a dataset's source, within the host's budget.
Index3 brickFor(const Dataset& dataset, std::int64_t level, const Index3& unit = {1, 1, 1});

/// Pieces of whole rows in storage order, as thick as the source likes and the host's budget allows.
std::vector<Piece> slabsOf(const Dataset& dataset, const std::vector<Subresource>& images);

/// Hands over each piece's texels in order, while other threads read the next. Stops once `take` returns
/// false.
void readPieces(const Dataset& dataset, std::span<const Piece> pieces, const Task& task,
                const std::function<bool(const Piece&, const HostBuffer&)>& take);

/// Runs `work` on another thread, while more urgent jobs cut in on this one. It never leaves early.
void runAsync(const Task& task, const std::function<void()>& work);

}  // namespace texelscope
