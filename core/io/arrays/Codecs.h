#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/HostBuffer.h"

// Compression of buffers that fit in memory, by each method's own library.

namespace texelscope {

enum class Codec : std::uint8_t {
    /// Deflate in a gzip or zlib wrapper.
    Deflate,
    Zstandard,
    Blosc,
    /// An LZ4 block with no framing.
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

/// Decompresses `packed`, and throws BadData unless the result exactly fills `out`. Only bitshuffle needs the
/// size of an element.
void decompress(Codec codec, Bytes packed, WritableBytes out, std::size_t elementBytes = 1);

/// Undoes byte shuffling, which stores the first byte of every element, then every second byte, and so on.
void unshuffle(Bytes shuffled, std::size_t elementBytes, WritableBytes out);

/// Expands each bit into a byte of 0 or 1, starting at the highest bit of each packed byte.
void unpackBits(Bytes packed, WritableBytes out);

std::string fromBase64(std::string_view text);

inline Bytes bytesOfText(std::string_view text) {
    return std::as_bytes(std::span(text));
}

}  // namespace texelscope
