#pragma once

#include "core/data/ScalarType.h"
#include "core/io/store/ByteStore.h"
#include "core/io/store/Stream.h"

#include <vector>

namespace texelscope {

enum class Spelling : std::uint8_t { Binary, Decimal, Hexadecimal };

/// Where a header says its texels are, and how they are encoded.
struct Payload {
    /// A value for `skipBytes` which means that the texels are the last bytes of their file.
    static constexpr std::int64_t atEnd = -1;

    /// The header's own file. Without `dataFiles`, the texels start at `offset` in it.
    SharedFile file;
    std::int64_t offset = 0;
    /// Files that each hold an equal part of the texels, relative to the header.
    std::vector<std::filesystem::path> dataFiles;

    Compression compression = Compression::None;
    Spelling spelling = Spelling::Binary;
    /// Lines to pass over in each file before decompressing, then bytes to pass over after it.
    std::int64_t skipLines = 0;
    std::int64_t skipBytes = 0;
    /// The expected CRC-32 of bare deflate, which has no checksum of its own.
    std::optional<std::uint32_t> crc32;
};

/// Opens a payload. Checks that the files can hold `size` bytes of `type`, and reads none of them yet.
SharedBytes openPayload(const Payload& payload, ScalarType type, std::int64_t size);

/// Returns a function that opens the payload at its first texel, if it is one deflated stream that would fit
/// in memory. Returns null for any other payload.
std::function<std::unique_ptr<Stream>()> inflaterOf(const Payload& payload, ScalarType type,
                                                    std::int64_t size);

/// Parses numbers between white space or commas. Throws BadData unless there are enough to fill `out`.
void parseDecimal(std::string_view text, ScalarType type, WritableBytes out, const Task& task);

/// Expands `slice%03d.raw FIRST LAST STEP`. Gives nothing for text that is not such a pattern.
std::vector<std::filesystem::path> numberedFiles(std::string_view pattern);

}  // namespace texelscope
