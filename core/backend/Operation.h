#pragma once

#include "core/kernels/Bilateral.h"
#include "core/kernels/Derivative.h"
#include "core/kernels/FieldFunction.h"
#include "core/kernels/Median.h"
#include "core/kernels/Pointwise.h"
#include "core/kernels/Separable.h"
#include "core/kernels/Warp.h"

#include <filesystem>
#include <memory>
#include <variant>

namespace texelscope {

/// A CUDA function of the user's, as its file was when it was read.
struct KernelSource {
    std::filesystem::path path;
    std::string text;
    /// The names that it declares, in order.
    std::vector<std::string> parameters;
};

/// Runs it on an image of float32, any texel of which it may read.
struct UserKernel {
    Region inputsOf(const Region& /*region*/) const { return Region::whole(size); }

    std::shared_ptr<const KernelSource> source;
    std::vector<float> arguments;
    Border border;
    Index3 size;
    Float3 spacing;
};

/// What a back end can compute. Each has `inputsOf`, the box that a region of its result reads.
using Operation =
    std::variant<Convolution, MinMaxFilter, Median, Derivative, Bilateral, Pointwise, IntegerClamp,
                 LargestChannel, BlockMean, NearestWarp, Warp, SplineWarp, Listed<NearestWarp>, Listed<Warp>,
                 Listed<SplineWarp>, FieldFunction, UserKernel>;

/// The part of an input of that size that a region of the result depends on.
Region reachOf(const Operation& operation, const Region& region, const Index3& size);

/// The work for each texel of the result, where a small Gaussian is 1.
std::int64_t costOf(const Operation& operation);

}  // namespace texelscope
