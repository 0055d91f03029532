#pragma once

#include <functional>

#include "core/io/arrays/Codecs.h"

namespace texelscope {

enum class Checksum : std::uint8_t { Crc32, Crc32c, Adler32, Fletcher32 };

/// The filters, compressor and checksums that stand between a chunk's scalars and its stored bytes. The steps
/// are added in the order of encoding. Only checksums may follow a compressor, and anything else there is
/// BadData.
class ChunkCoding {
public:
    using Decode = std::function<void(Bytes encoded, WritableBytes out)>;

    /// Adds a filter. `encodedSize` maps the size of the filter's input to the size of its output, in bytes.
    void addFilter(std::function<std::size_t(std::size_t)> encodedSize, Decode decode);
    void addShuffle(std::size_t elementBytes);
    void addCompressor(Codec codec, std::size_t elementBytes = 1);
    /// Adds a checksum, which takes four bytes in front of the data or after it.
    void addChecksum(Checksum checksum, bool inFront = false);

    std::size_t steps() const { return m_steps.size(); }
    /// Decodes a chunk. Each set bit of `skipped` stands for a step that was left out for this chunk. Throws
    /// BadData unless the stored bytes give exactly as much as `out` holds.
    void decode(Bytes stored, WritableBytes out, std::uint32_t skipped = 0) const;

private:
    struct Step {
        /// Maps a filter's input size to its output size. A compressor leaves this null.
        std::function<std::size_t(std::size_t)> encodedSize;
        Decode decode;
        /// Replaces `decode` for a checksum: verifies it, and returns the bytes that it covers.
        std::function<Bytes(Bytes)> verify;
    };

    void add(Step step);

    std::vector<Step> m_steps;
};

}  // namespace texelscope
