#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/HostBuffer.h"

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
    /// An LZ4 block after its size, as numcodecs writes it.
    SizedLz4,
    /// The LZ4 blocks of HDF5's filter 32004.
    Hdf5Lz4,
    /// The LZ4 blocks of transposed bits of HDF5's filter 32008.
    BitshuffleLz4,
};

/// Throws BadData unless `packed` gives exactly as much as `out` holds.
/// Only bitshuffle needs the size of an element.
void decompress(Codec codec, Bytes packed, WritableBytes out, std::size_t elementBytes = 1);

/// Undoes the gathering of each element's first bytes, then its second ones, and so on.
void unshuffle(Bytes shuffled, std::size_t elementBytes, WritableBytes out);

/// Makes a byte of 0 or 1 of each bit, from the highest of each byte on.
void unpackBits(Bytes packed, WritableBytes out);

std::string fromBase64(std::string_view text);

inline Bytes bytesOfText(std::string_view text) {
    return std::as_bytes(std::span(text));
}

}  // namespace texelscope
