#pragma once

#include "core/data/Dataset.h"

#include <functional>

// Streams a dataset in pieces that fit in memory.

namespace texelscope {

struct Piece {
    Subresource image;
    Region region;
};

/// Chooses the size of the bricks in which to stream an image. Each side is a multiple of that side of
/// `unit`. A brick is as large as `chunkSize` if `mostTexels` allows, and grows along x, y and z to the usual
/// size.
Index3 brickFor(const Index3& size, const Index3& chunkSize, std::int64_t mostTexels,
                const Index3& unit = {1, 1, 1});
/// Chooses the brick size for a level of a dataset, from its source's chunk size and the host budget.
Index3 brickFor(const Dataset& dataset, std::int64_t level, const Index3& unit = {1, 1, 1});

/// Cuts images into slabs of whole rows, in storage order, as thick as the source prefers and the host budget
/// allows.
std::vector<Piece> slabsOf(const Dataset& dataset, const std::vector<Subresource>& images);

/// Passes each piece's texels to `take` in order, while other threads read the next. Stops once `take`
/// returns false.
void readPieces(const Dataset& dataset, std::span<const Piece> pieces, const Task& task,
                const std::function<bool(const Piece&, const HostBuffer&)>& take);

/// Runs `work` on another thread, while this thread serves more urgent jobs. Never returns before `work` has
/// ended.
void runAsync(const Task& task, const std::function<void()>& work);

}  // namespace texelscope
