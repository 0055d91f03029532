#pragma once

#include "core/engine/graph/Node.h"
#include "core/kernels/reductions/ErrorSums.h"
#include <span>

namespace texelscope {

/// LDR-FLIP is for pictures that are ready for a screen, and HDR-FLIP for linear light of any brightness.
enum class FlipRange : std::uint8_t { Ldr, Hdr };

inline constexpr std::array<std::string_view, 2> flipRangeNames{"ldr", "hdr"};

/// HDR if both images are floats of linear light.
FlipRange usualFlipRangeOf(const Node& image, const Node& reference);

/// The map of FLIP's error between two images of one size. The channels are red, green and blue, or one for
/// grey, and any alpha after those is ignored.
SharedNode flipMapOf(const SharedNode& image, const SharedNode& reference,
                     std::span<const ChannelPair> channels, FlipRange range);

}  // namespace texelscope
