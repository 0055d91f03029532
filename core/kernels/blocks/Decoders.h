#pragma once

#include "core/data/Encoding.h"
#include "core/kernels/blocks/Bc1To5.h"
#include "core/kernels/blocks/Bc6h.h"
#include "core/kernels/blocks/Bc7.h"

namespace texelscope {

/// Decodes a block of a codec that has an encoder.
template <NativeBlocks Codec>
HOST_DEVICE void decodeBlock(Bytes block, BlockVariant variant, DecodedBlock& out) {
    if constexpr (Codec == NativeBlocks::Bc1)
        decodeBc1(block, variant, out);
    else if constexpr (Codec == NativeBlocks::Bc3)
        decodeBc3(block, variant, out);
    else if constexpr (Codec == NativeBlocks::Bc4)
        decodeBc4(block, variant, out);
    else if constexpr (Codec == NativeBlocks::Bc5)
        decodeBc5(block, variant, out);
    else if constexpr (Codec == NativeBlocks::Bc6h)
        decodeBc6h(block, variant, out);
    else
        decodeBc7(block, variant, out);
}

constexpr std::size_t blockBytesOf(NativeBlocks codec) {
    return codec == NativeBlocks::Bc1 || codec == NativeBlocks::Bc4 ? 8 : 16;
}

}  // namespace texelscope
