#pragma once

#include "core/engine/graph/ImageRequest.h"

namespace texelscope {

/// What a texture unit makes of a state that is asked of it.
struct HardwarePlan {
    /// The state that really applies.
    SamplerState state;
    TextureSpec spec;
    /// The dataset's image that is the texture's first face and level.
    Subresource first;
    /// Whether the texels are a decoded copy, and not in the file's own format.
    bool decodedCopy = false;
    /// A note on each setting that is ignored or forbidden: what happens instead, and why.
    std::vector<std::string> notes;
};

/// Works out how the texture unit would sample an image. Throws BeyondDeviceLimits for data that no texture
/// can hold.
HardwarePlan planForHardware(const ImageRequest& image, const SamplerState& asked, bool byDirection);

}  // namespace texelscope
