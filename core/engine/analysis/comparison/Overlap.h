#pragma once

#include "core/engine/DeviceContext.h"
#include "core/kernels/reductions/ErrorSums.h"

namespace texelscope {

/// How the texels of two masks that are not 0 fall together.
struct Overlap {
    /// Dice's coefficient, which is 1 for two empty masks.
    double dice() const {
        return inBoth + inOne == 0
                   ? 1
                   : 2 * static_cast<double>(inBoth) / static_cast<double>((2 * inBoth) + inOne);
    }
    Overlap operator+(const Overlap& other) const { return {inBoth + other.inBoth, inOne + other.inOne}; }

    std::int64_t inBoth = 0;
    std::int64_t inOne = 0;
};

/// Whether a channel is a mask or labels, by its description or else by a sample of its values.
bool holdsObjects(DeviceContext& context, const ImageRequest& image, int channel, const Task& task);

/// An image that counts, at each texel, how many of two masks are not 0 there.
SharedNode coverOf(const SharedNode& mask, const SharedNode& reference, const ChannelPair& channels);
Overlap overlapIn(DeviceContext& context, const ImageRequest& cover, const Task& task);

}  // namespace texelscope
