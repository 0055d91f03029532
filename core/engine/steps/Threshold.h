#pragma once

#include "core/base/Task.h"
#include "core/engine/graph/ImageRequest.h"
#include <cmath>

namespace texelscope {

class DeviceContext;

Filter thresholdFilter();

/// The arguments of a threshold step, as a histogram shows and changes them.
struct ThresholdArguments {
    /// Nothing for a step of another filter.
    static std::optional<ThresholdArguments> of(const Step& step);
    void putInto(Step& step) const;

    /// The method that finds the level. Without one, `bounds` give the mask.
    std::optional<LevelMethod> method;
    bool keepsBelow = false;
    ValueRange bounds{-HUGE_VAL, HUGE_VAL};
};

/// The node of one texel with the levels that a step has found for its input. Null if it finds none.
SharedNode levelsOf(const SharedNode& input, const SharedNode& result);
/// The level of each channel, in an image of such a node.
std::vector<Number> levelsIn(DeviceContext& context, const ImageRequest& levels, const Task& task);

/// One texel of a type of floats, with a level of each of an image's channels.
SharedNode levelNodeOf(const SharedNode& input, LevelMethod method, ScalarType type);

}  // namespace texelscope
