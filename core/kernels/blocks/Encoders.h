#pragma once

#include "core/data/Encoding.h"
#include "core/kernels/blocks/Bc1To5Encoder.h"
#include "core/kernels/blocks/Bc6hEncoder.h"
#include "core/kernels/blocks/Bc7Encoder.h"

namespace texelscope::fitting {

/// What an encoder takes for a channel, from the bits of its byte or half. `channels` is the number that the
/// image has.
template <NativeBlocks Codec>
constexpr float encoderInputOf(int bits, int channel, int channels, bool isSigned) {
    if (channel >= channels) return channel == 3 ? 255 : 0;
    if (Codec == NativeBlocks::Bc6h) return static_cast<float>(bc6hValueOf(bits, isSigned));
    return static_cast<float>(isSigned ? std::max(signExtended(bits, 8), -127) : bits);
}

/// Encodes a block in each lane. `texelOf(texel)` gives its four channels, each from `encoderInputOf`.
/// `take(lane, bits)` gets the results.
template <NativeBlocks Codec, class Real, class TexelOf, class Take>
ALWAYS_INLINE void encodeBlocks(const TexelOf& texelOf, bool isSigned, bool isThorough, const Take& take) {
    Texels<Real, 4> texels{texelOf(0), {}};
    UNROLL for (int texel = 1; texel < 16; ++texel) {
        const Colour<Real, 4> own = texelOf(texel);
        UNROLL for (int channel = 0; channel < 4; ++channel) texels.offsets[texel][channel] =
            own[channel] - texels.origin[channel];
    }
    const auto ramp = [&](int channel) {
        return RampEncoder<Real>(texels.template picked<1>({channel}), isSigned, isThorough);
    };
    const auto takeAll = [&](const auto&... parts) {
        for (int lane = 0; lane < laneCount<Real>; ++lane) take(lane, BlockBits{parts.bitsIn(lane)...});
    };
    if constexpr (Codec == NativeBlocks::Bc1)
        takeAll(ColourEncoder<Real>(texels, true, isThorough));
    else if constexpr (Codec == NativeBlocks::Bc3)
        takeAll(ramp(3), ColourEncoder<Real>(texels, false, isThorough));
    else if constexpr (Codec == NativeBlocks::Bc4)
        takeAll(ramp(0));
    else if constexpr (Codec == NativeBlocks::Bc5)
        takeAll(ramp(0), ramp(1));
    else if constexpr (Codec == NativeBlocks::Bc6h)
        takeAll(Bc6hEncoder<Real>(texels.template picked<3>({0, 1, 2}), isSigned, isThorough));
    else
        takeAll(Bc7Encoder<Real>(texels, isThorough));
}

}  // namespace texelscope::fitting
