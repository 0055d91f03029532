#pragma once

#include "core/kernels/blocks/Partitions.h"
#include <optional>

namespace texelscope {

// Basis Universal's UASTC, written from the Khronos Data Format Specification.

struct UastcBlock {
    static constexpr int solidMode = 8;

    int mode = 0;
    int subsets = 1;
    int pattern = 0;
    Partition partition;
    /// The channel that has the second plane of indices, if the mode has two.
    std::optional<int> secondPlane;
    int indexBits = 1;
    BlockEndpoints endpoints{};
    std::array<BlockIndices, 2> indices{};
};

/// Gives nothing for a block that is not valid, which decodes to magenta.
std::optional<UastcBlock> unpackUastc(Bytes block);

void decodeUastc(Bytes block, BlockVariant variant, DecodedBlock& out);
/// Decodes two channels, of which the second is stored as alpha.
void decodeUastcRrrg(Bytes block, BlockVariant variant, DecodedBlock& out);

}  // namespace texelscope
