#pragma once

#include <string_view>
#include <vector>

#include "core/data/HostBuffer.h"

// Compression of pieces that fit in memory, by the libraries of each method.

namespace texelscope {

enum class Codec : std::uint8_t {
    /// Deflate in a gzip or zlib wrapper.
    Deflate,
    Zstandard,
    Blosc,
    /// A bare block.
    Lz4,
    Lzf,
    Xz,
    Bzip2,
};

/// Throws BadData unless `packed` gives exactly as much as `out` holds.
void decompress(Codec codec, Bytes packed, WritableBytes out);

/// Undoes the gathering of each scalar's first bytes, then its second ones, and so on.
void unshuffle(Bytes shuffled, int scalarBytes, WritableBytes out);

inline Bytes bytesOfText(std::string_view text) {
    return std::as_bytes(std::span(text));
}

}  // namespace texelscope
