#pragma once

#include "core/io/formats/zarr/ZarrChunks.h"
#include "core/io/remote/RemoteObjects.h"

#include <future>

namespace texelscope {

/// Downloads the chunks of one array, many at once. Safe to use from any thread.
class RemoteChunks {
public:
    RemoteChunks(std::shared_ptr<const RemoteObjects> objects, ZarrChunks chunks)
        : m_objects(std::move(objects)), m_chunks(std::move(chunks)),
          m_separator(m_chunks.separator.value_or('\0')) {}

    /// Does the work of `ChunkedArray::download`.
    void download(std::span<const Shape> places, std::size_t atOnce,
                  const ChunkedArray::TakeChunk& take) const;

private:
    /// A shard's index. A shard that was never written has no entries.
    struct Index {
        std::vector<ZarrChunks::IndexEntry> entries;
        ObjectVersion version;
    };
    /// Chunks that lie side by side in a shard, and are fetched by one request.
    struct Run {
        std::string key;
        std::shared_future<Index> index;
        ByteRange range;
        std::vector<std::pair<ZarrChunks::IndexEntry, const Shape*>> chunks;
    };

    std::shared_ptr<const ObjectBytes> readUnsharded(const Shape& file) const;
    std::shared_future<Index> indexOf(const std::string& key) const;
    /// Groups the wanted chunks of one shard into runs, and passes on those that were never written.
    std::vector<Run> runsOf(const std::string& key, std::span<const Shape* const> places,
                            const ChunkedArray::TakeChunk& take) const;
    /// Fetches a shard with its index in one request, and passes on the wanted chunks.
    void downloadShard(const std::string& key, std::span<const Shape* const> places,
                       const ChunkedArray::TakeChunk& take) const;
    /// Passes on a chunk's stored bytes, or the fill value if there are none.
    void deliver(const Shape& place, std::optional<Bytes> stored, const ChunkedArray::TakeChunk& take) const;

    std::shared_ptr<const RemoteObjects> m_objects;
    ZarrChunks m_chunks;
    /// The separator in keys, or zero until a chunk has been found with one.
    mutable std::atomic<char> m_separator;
    mutable std::mutex m_mutex;
    mutable std::map<std::string, std::shared_future<Index>> m_indices;
};

}  // namespace texelscope
