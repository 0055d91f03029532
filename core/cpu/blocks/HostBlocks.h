#pragma once

#include "core/backend/FilterBackend.h"

namespace texelscope {

/// A row of blocks, and the image that has their texels.
struct BlockRow {
    ImageShape shape;
    const std::byte* texels = nullptr;
    Region blocks;
    std::byte* out = nullptr;
};

/// Encodes a row one block at a time, as a GPU's threads do. This is for processors without AVX2.
void encodeSingly(const BlockCoding& coding, const BlockRow& row);
/// Encodes a row eight blocks at a time, into the same bits. On x86 this needs AVX2.
void encodeInLanes(const BlockCoding& coding, const BlockRow& row);

void applyOnHost(const BlockCoding& coding, const OperationArgs& job);

}  // namespace texelscope
