#pragma once

#include "core/kernels/filters/Bilateral.h"
#include "core/kernels/filters/Derivative.h"
#include "core/kernels/filters/FieldFunction.h"
#include "core/kernels/filters/Median.h"
#include "core/kernels/filters/Pointwise.h"
#include "core/kernels/filters/Separable.h"
#include "core/kernels/filters/Warp.h"

#include "core/kernels/blocks/BlockCoding.h"
#include "core/kernels/filters/Ball.h"
#include "core/kernels/filters/BlockMean.h"
#include "core/kernels/filters/ColourTable.h"
#include "core/kernels/filters/Flip.h"
#include "core/kernels/filters/FoldedIds.h"
#include "core/kernels/filters/ObjectOperation.h"
#include "core/kernels/filters/Program.h"
#include "core/kernels/filters/Projection.h"
#include <filesystem>
#include <memory>
#include <variant>

namespace texelscope {

/// A CUDA function of the user's, as its file was when it was read.
struct KernelSource {
    std::filesystem::path path;
    std::string text;
    /// The names of the parameters that the file declares, in order.
    std::vector<std::string> parameters;
};

/// Runs a user's function on an image of float32, any texel of which it may read.
struct UserKernel {
    static Footprint footprint() { return Footprint::whole(); }

    std::shared_ptr<const KernelSource> source;
    std::vector<float> arguments;
    Border border;
    Float3 spacing;
};

/// What a back end can compute. Each operation has a `footprint`. One that knows where it is in its image
/// also has `moveTo`, which takes it from whole images to bricks of them.
using Operation =
    std::variant<Convolution, MinMaxFilter, BallFilter, Median, Derivative, Bilateral, Program, IntegerClamp,
                 LargestChannel, Projection, BlockMean, NearestWarp, Warp, SplineWarp, Listed<NearestWarp>,
                 Listed<Warp>, Listed<SplineWarp>, Bounded<NearestWarp>, Bounded<Warp>, Bounded<SplineWarp>,
                 FieldFunction, UserKernel, ObjectOperation, BlockCoding, LibraryBlockCoding, ColourTable,
                 FlipError, FoldedIds>;

/// An operation that needs no code in a back end: each runs `operation(at, texel)` for every texel and
/// channel.
template <class Kind>
concept TexelOperation = requires(const Kind& operation) {
    Kind::reads;
    Kind::activity;
    operation.border;
    operation.inputsOf(Region());
};

Footprint footprintOf(const Operation& operation);

/// The operation as an algorithm, which computes a whole image at once. Null for any other.
const ObjectOperation* algorithmIn(const Operation& operation);

/// The work for each texel of the result, where a small Gaussian is 1.
std::int64_t costOf(const Operation& operation);

/// About how long one core of the CPU back end takes for each scalar of the result. Infinite for what only a
/// GPU can do.
double hostNanosecondsOf(const Operation& operation);

}  // namespace texelscope
