#pragma once

#include "core/backend/FilterBackend.h"

namespace texelscope {

// The operations that have files of their own.

void applyOnHost(const Convolution& convolution, const OperationArgs& job);
void applyOnHost(const MinMaxFilter& extreme, const OperationArgs& job);
void applyOnHost(const BallFilter& ball, const OperationArgs& job);
/// Differentiates an input that `Derivative::suitsFloats` takes.
void differentiateInFloats(const Derivative& derivative, const OperationArgs& job);
/// `bounds` is null for a warp that has none.
void warpOnHost(const NearestWarp& warp, const WarpBounds* bounds, const OperationArgs& job);
void warpOnHost(const Warp& warp, const WarpBounds* bounds, const OperationArgs& job);
void warpOnHost(const SplineWarp& warp, const WarpBounds* bounds, const OperationArgs& job);
void applyOnHost(const ColourTable& table, const OperationArgs& job);
void applyOnHost(const FlipError& flip, const OperationArgs& job);
void applyOnHost(const Program& program, const OperationArgs& job);
void applyOnHost(const Projection& projection, const OperationArgs& job);

}  // namespace texelscope
