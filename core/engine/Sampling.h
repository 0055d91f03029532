#pragma once

#include "core/engine/Pipeline.h"

namespace texelscope {

/// The exact values of one channel at texels inside the image, read from the back end's own copy.
std::vector<Number> valuesAt(Pipeline& pipeline, const ImageRequest& request, int channel,
                             std::span<const Int3> texels, const Task& task);

/// For each finite position in texel coordinates, what the sampler gives for each channel.
/// Weights are exact, and a sample that touches one texel keeps all its digits.
std::vector<std::vector<Number>> sample(Pipeline& pipeline, const ImageRequest& request,
                                        const Sampler& sampler, std::span<const Real3> positions,
                                        const Task& task);

}  // namespace texelscope
