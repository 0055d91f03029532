#pragma once

#include "core/io/textures/TexelFormat.h"
#include "core/kernels/blocks/Block.h"

namespace texelscope {

// The decoders that only the host has, written from the Khronos Data Format Specification.

void decodeEtc2(Bytes block, BlockVariant variant, DecodedBlock& out);
void decodeEtc2PunchThrough(Bytes block, BlockVariant variant, DecodedBlock& out);
void decodeEtc2WithAlpha(Bytes block, BlockVariant variant, DecodedBlock& out);
void decodeEacOne(Bytes block, BlockVariant variant, DecodedBlock& out);
void decodeEacTwo(Bytes block, BlockVariant variant, DecodedBlock& out);
/// Decodes two blocks of ETC1, and takes one more channel from the second.
template <std::size_t Channel>
void decodeEtc1Pair(Bytes blocks, BlockVariant variant, DecodedBlock& out) {
    DecodedBlock second{};
    decodeEtc2(blocks.first(8), variant, out);
    decodeEtc2(blocks.last(8), variant, second);
    for (std::size_t texel = 0; texel < out.size(); ++texel) out[texel][Channel] = second[texel][1];
}

/// The colours of an ETC block, before any texel picks one.
struct EtcBlock {
    enum class Mode : std::uint8_t { Individual, Differential, T, H, Planar };

    Mode mode = Mode::Individual;
    /// The base colours. A planar block has three: at its origin, to the right and below.
    std::array<DecodedTexel, 3> colours{};
    /// The four colours that each half can pick from.
    std::array<std::array<DecodedTexel, 4>, 2> palettes{};
    std::array<int, 16> halves{};
    std::array<int, 16> indices{};
};

/// With `punchThrough`, the bit that would choose the individual mode makes a colour transparent.
EtcBlock unpackEtc(Bytes block, bool punchThrough);

}  // namespace texelscope
