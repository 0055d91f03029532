#pragma once

#include "core/engine/DeviceContext.h"

namespace texelscope {

/// One texel's contribution to a sample.
struct Contribution {
    Subresource subresource;
    /// The texel, or nothing for the border.
    std::optional<Int3> texel;
    double weight = 0;
    /// The texel's value in each channel, as the read mode gives it.
    std::vector<Number> values;
};

struct ExactSample {
    /// The sampled value of each channel. A sample of a single texel keeps all its digits.
    std::vector<Number> values;
    std::vector<Contribution> contributions;
};

/// Whether a normalised read changes numbers of this type.
bool canNormalise(ScalarType type);

/// What a perfect sampler gives, in any state. The lookup is finite, and a direction is not zero.
ExactSample sampleExactly(DeviceContext& context, const ImageRequest& request, const SamplerState& state,
                          const Lookup& lookup, const Task& task);

/// The frames around a time, with their weights. The time is in the file's own unit, and counts frames if the
/// file has no times. Throws BadData if it is beyond them.
std::vector<std::pair<std::int64_t, double>> framesAt(const Dataset& dataset, double time);

/// The levels that a state blends, with their weights.
std::vector<std::pair<std::int64_t, double>> levelsOf(const SamplerState& state, std::int64_t ownLevel,
                                                      std::int64_t levels);

}  // namespace texelscope
