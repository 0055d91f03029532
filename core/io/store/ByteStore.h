#pragma once

#include "core/base/Task.h"
#include "core/io/store/File.h"

#include <functional>

namespace texelscope {

/// The decoded bytes of an array, in the file's own order. Safe to use from any thread.
class ByteStore {
public:
    ByteStore() = default;
    ByteStore(const ByteStore&) = delete;
    ByteStore& operator=(const ByteStore&) = delete;
    virtual ~ByteStore() = default;

    virtual void read(std::int64_t offset, WritableBytes out) const = 0;

    /// Decodes all the bytes if the store needs that, and returns them if the store keeps them all.
    virtual HostBuffer decoded(const Task& /*task*/) const { return {}; }

    /// The number of bytes that take about as long to read as one byte does.
    virtual std::int64_t chunkBytes() const { return 16 << 10; }
};

using SharedBytes = std::shared_ptr<const ByteStore>;
using Decoder = std::function<void(WritableBytes out, const Task& task)>;

/// A store that reads bytes straight from a file. Throws Truncated unless the file holds them.
SharedBytes bytesInPlace(SharedFile file, std::int64_t offset, std::int64_t size);

SharedBytes bytesInMemory(HostBuffer bytes);

/// A store of blocks that are of equal size but for the last. Each block is decoded when it is read, and kept
/// in the read cache. `prepare` runs once before any block is decoded.
SharedBytes bytesInBlocks(std::int64_t size, std::int64_t blockBytes,
                          std::function<void(std::int64_t block, WritableBytes out)> decoder,
                          std::function<void(const Task&)> prepare = {});

/// A store that runs `decoder` on first use and keeps the result. Decoding is refused if `size` exceeds the
/// host budget.
SharedBytes bytesDecodedOnce(std::int64_t size, Decoder decoder);

}  // namespace texelscope
