#pragma once

#include "core/io/Format.h"

namespace texelscope {

struct Ktx2Header {
    std::array<char, 12> magic{'\xab', 'K', 'T', 'X', ' ', '2', '0', '\xbb', '\r', '\n', '\x1a', '\n'};
    std::uint32_t format = 0, typeSize = 0, width = 0, height = 0, depth = 0, layers = 0, faces = 0,
                  levels = 0, supercompression = 0;
    std::uint32_t descriptorOffset = 0, descriptorBytes = 0, pairsOffset = 0, pairBytes = 0;
    std::uint64_t globalOffset = 0, globalBytes = 0;
};

struct Ktx2Level {
    std::int64_t offset, bytes, unpackedBytes;
};

Writer ktx2Writer();

}  // namespace texelscope
