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

    /// Goes through all the bytes if that is needed, and returns them if it keeps them all.
    virtual HostBuffer decoded(const Task& /*task*/) const { return {}; }

    /// So many take about as long to read as one does.
    virtual std::int64_t chunkBytes() const { return 16 << 10; }
};

using SharedBytes = std::shared_ptr<const ByteStore>;
using Decoder = std::function<void(WritableBytes out, const Task& task)>;

/// Throws Truncated unless the file holds them.
SharedBytes bytesInPlace(SharedFile file, std::int64_t offset, std::int64_t size);

SharedBytes bytesInMemory(HostBuffer bytes);

/// Blocks of equal size but for the last, each decoded when it is read and kept in the read cache. `prepare`
/// runs once before any is.
SharedBytes bytesInBlocks(std::int64_t size, std::int64_t blockBytes,
                          std::function<void(std::int64_t block, WritableBytes out)> decoder,
                          std::function<void(const Task&)> prepare = {});

/// Runs `decoder` on first use and keeps the result. That is refused if the host's budget is smaller.
SharedBytes bytesDecodedOnce(std::int64_t size, Decoder decoder);

}  // namespace texelscope
