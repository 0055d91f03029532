#pragma once

#include "core/kernels/filters/Window.h"

namespace texelscope {

/// The mean of each block. One that an edge cuts short has fewer texels.
struct BlockMean {
    constexpr Region inputsOf(const Region& region) const {
        Region inputs;
        for (int axis = 0; axis < 3; ++axis) {
            inputs.begin[axis] = region.begin[axis] * block[axis];
            inputs.end[axis] = region.end[axis] * block[axis] < inputSize[axis]
                                   ? region.end[axis] * block[axis]
                                   : inputSize[axis];
        }
        return inputs;
    }

    Footprint footprint() const {
        return Footprint::mapped([*this](const Region& region) { return inputsOf(region); }, Address::Clamp);
    }
    void moveTo(const Region& input, const Region& /*result*/) { inputSize = input.size(); }

    template <class Values>
    HOST_DEVICE double operator()(const Values& at, const Int3& texel) const {
        const Region inputs = inputsOf(Region::texel(texel.as<std::int64_t>()));
        if (takesMiddle) return at(((inputs.begin + inputs.end) / 2).as<int>());
        double sum = 0;
        Window{{}, inputs.size().as<int>()}.forEach(
            [&](const Int3& offset) { sum += at(inputs.begin.as<int>() + offset); });
        return sum / static_cast<double>(inputs.texels());
    }

    Int3 block;
    Index3 inputSize;
    Border border;
    /// Whether a block gives its middle texel instead, since a mean of labels would be another object's
    /// label.
    bool takesMiddle = false;
};

}  // namespace texelscope
