#pragma once

#include "core/base/Task.h"
#include "core/io/store/File.h"

#include <optional>

namespace texelscope {

enum class Compression : std::uint8_t {
    None,
    /// Deflate in a gzip or zlib wrapper.
    Wrapped,
    /// Bare deflate, as in a ZIP archive.
    Deflate,
    Bzip2,
};

/// Returns Wrapped for a file that gzip has packed as a whole, and otherwise None.
Compression compressionOf(const File& file);

/// The largest factor by which deflated data can expand.
inline constexpr std::int64_t maxDeflateRatio = 1032;

/// Reads a file from an offset onwards, decompressing as it goes. Failures are BadData.
class Stream {
public:
    Stream() = default;
    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;
    virtual ~Stream() = default;

    static std::unique_ptr<Stream> open(SharedFile file, std::int64_t offset, Compression compression);

    /// Fills `out`, or throws Truncated naming `field`.
    void read(WritableBytes out, std::string_view field, const Task& task = {});
    std::string readText(std::int64_t count, std::string_view field);
    void skip(std::int64_t count, std::string_view field);

    /// Reads on to the checksum that follows the data, so that damage is noticed. Bare deflate has none, and
    /// is compared with `crc32`.
    void verify(std::optional<std::uint32_t> crc32);

    /// Makes an independent stream that continues from the same place. Returns null for all but deflate.
    virtual std::unique_ptr<Stream> fork() const { return nullptr; }

    /// Reads some bytes into `out`, and returns how many. Returns 0 only at the end.
    virtual std::size_t readSome(WritableBytes out) = 0;

private:
    /// Whether the data ended where its format says it may.
    virtual bool complete() const { return true; }
    virtual std::uint32_t checksum() const { return 0; }
};

}  // namespace texelscope
