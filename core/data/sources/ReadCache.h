#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace texelscope {

/// One owner's cells in the process-wide cache of decoded texels. The cells are freed with this object. All
/// owners share a quarter of the host budget, and the least recently used cell is evicted first. Safe to use
/// from any thread.
class ReadCache {
public:
    using Key = std::vector<std::int64_t>;
    using Cell =
        std::shared_ptr<std::byte[]>;  // NOLINT(modernize-avoid-c-arrays): a vector would zero it first.

    ReadCache() = default;
    ReadCache(const ReadCache&) = delete;
    ReadCache& operator=(const ReadCache&) = delete;
    ~ReadCache();

    static Cell makeCell(std::int64_t bytes) { return Cell(new std::byte[bytes]); }
    static std::int64_t capacity();
    /// The bytes that all owners together hold in the cache.
    static std::int64_t bytesHeld();

    /// The cell with this key, or null if it is not cached.
    Cell find(const Key& key) const;
    void keep(const Key& key, Cell cell, std::int64_t bytes) const;
    void drop(const Key& key) const;
};

}  // namespace texelscope
