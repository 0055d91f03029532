#pragma once

#include "core/data/Dataset.h"

namespace texelscope {

/// Channels of a render that hold one quantity, which their name tells.
struct RenderPass {
    enum class Kind : std::uint8_t { Light, Depth, Ids, Normals, Motion, Other };

    Kind kind = Kind::Light;
    /// The name of the pass's group or of its one channel. It is empty for light, since all passes of light
    /// share one exposure.
    std::string name;
    std::vector<int> channels;
};

/// Whether a dataset comes from OpenEXR files.
inline bool isRender(const Dataset& dataset) {
    return dataset.provenance && dataset.provenance->format == "OpenEXR";
}

/// The pass that a channel of a render is part of. All channels of other data count as light.
RenderPass renderPassOf(const Dataset& dataset, int channel);

}  // namespace texelscope
