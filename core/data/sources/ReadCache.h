#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace texelscope {

/// One owner's pieces in the process's cache of decoded texels, which go when this does. All owners share a
/// quarter of the host's budget, and the least recently used piece makes room. Safe to use from any thread.
class ReadCache {
public:
    using Key = std::vector<std::int64_t>;
    using Piece =
        std::shared_ptr<std::byte[]>;  // NOLINT(modernize-avoid-c-arrays): a vector would zero it first.

    ReadCache() = default;
    ReadCache(const ReadCache&) = delete;
    ReadCache& operator=(const ReadCache&) = delete;
    ~ReadCache();

    static Piece makePiece(std::int64_t bytes) { return Piece(new std::byte[bytes]); }
    static std::int64_t capacity();
    /// Of all owners.
    static std::int64_t bytesHeld();

    /// Null if it is not there.
    Piece find(const Key& key) const;
    void keep(const Key& key, Piece piece, std::int64_t bytes) const;
    void drop(const Key& key) const;
};

}  // namespace texelscope
