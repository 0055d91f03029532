#pragma once

#include "core/data/Task.h"
#include "core/io/File.h"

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

    /// Decodes all the bytes if that is needed, and returns them. Bytes read in place give nothing.
    virtual HostBuffer decoded(const Task& /*task*/) const { return {}; }
};

using SharedBytes = std::shared_ptr<const ByteStore>;
using Decoder = std::function<void(WritableBytes out, const Task& task)>;

/// Throws Truncated unless the file holds them.
SharedBytes bytesInPlace(SharedFile file, std::int64_t offset, std::int64_t size);

/// Runs `decoder` on first use and keeps the result.
SharedBytes bytesDecodedOnce(std::int64_t size, Decoder decoder);

}  // namespace texelscope
