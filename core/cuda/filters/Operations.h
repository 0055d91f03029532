#pragma once

#include "core/cuda/memory/DeviceStorage.h"

// The kernels of FilterBackend::apply. Each of these only queues its work.

namespace texelscope::cuda {

/// The coding of keys for an input of up to 32 bits.
inline KeyCoding<std::uint32_t> narrowKeysOf(const OperationArgs& job, bool descending) {
    return {job.out->shape().type, job.in().rescale, descending};
}

// A function that returns a bool does nothing and returns false for a case that its kernel does not take.
// None of those takes 64-bit scalars.

/// Marches a small cubic window through a volume of one channel.
bool march(const Convolution& convolution, const OperationArgs& job, const Stream& stream);
bool march(const MinMaxFilter& extreme, const OperationArgs& job, const Stream& stream);
bool march(const Median& median, const OperationArgs& job, const Stream& stream);
bool march(const Derivative& derivative, const OperationArgs& job, const Stream& stream);

/// Applies a separable filter of up to 129 taps along each axis, to all channels at once.
bool applyInBands(const Convolution& convolution, const OperationArgs& job, DeviceBuffer& scratch,
                  const Stream& stream);
bool applyInBands(const MinMaxFilter& extreme, const OperationArgs& job, DeviceBuffer& scratch,
                  const Stream& stream);

/// Applies an operation to all channels at once, if a tile's inputs fit in shared memory. A median must also
/// fit a selection network.
bool applyInTiles(const Derivative& derivative, const OperationArgs& job, const Stream& stream);
bool applyInTiles(const Bilateral& bilateral, const OperationArgs& job, const Stream& stream);
bool applyInTiles(const BlockMean& mean, const OperationArgs& job, const Stream& stream);
bool applyInTiles(const Median& median, const OperationArgs& job, const Stream& stream);
bool applyInTiles(const BallFilter& ball, const OperationArgs& job, DeviceBuffer& scratch,
                  const Stream& stream);
/// `bounds` is null for a warp that has none.
template <class AnyWarp>
bool warpInTiles(const AnyWarp& warp, const WarpBounds* bounds, const OperationArgs& job,
                 const Stream& stream);

/// Finds medians of up to about 4,000 texels by sorting bricks.
bool applyByRanks(const Median& median, const OperationArgs& job, const Stream& stream);
/// Finds the largest of two to four channels.
bool findLargestByQuads(const OperationArgs& job, const Stream& stream);
/// Makes the first pass of a projection along an axis.
bool projectByQuads(const Projection& projection, const OperationArgs& job, const Stream& stream);

/// Applies a separable filter in one pass for each axis, through `scratch`, for any window.
void applyInPasses(const Convolution& convolution, const OperationArgs& job, DeviceBuffer& scratch,
                   const Stream& stream);
void applyInPasses(const MinMaxFilter& extreme, const OperationArgs& job, DeviceBuffer& scratch,
                   const Stream& stream);

void runProgram(const Program& program, const OperationArgs& job, DeviceBuffer& scratch,
                const Stream& stream);
void project(const Projection& projection, const OperationArgs& job, const Stream& stream);

/// Applies any operation but a user's kernel, a function of a field or one on objects, by the quickest kernel
/// that takes it.
void applyOnDevice(const Operation& operation, const OperationArgs& job, DeviceBuffer& scratch,
                   const Stream& stream);

void applyInTiles(const FlipError& flip, const OperationArgs& job, const Stream& stream);
void applyByTexels(const ColourTable& table, const OperationArgs& job, DeviceBuffer& scratch,
                   const Stream& stream);

}  // namespace texelscope::cuda
