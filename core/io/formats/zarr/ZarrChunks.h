#pragma once

#include "core/io/arrays/ChunkCoding.h"
#include "core/io/arrays/ChunkedArray.h"

namespace texelscope {

/// How an array's chunks are named and coded: each in a file of its own, or many in a shard that has an
/// index.
struct ZarrChunks {
    /// The offset and the size of a chunk within its shard.
    using IndexEntry = std::array<std::int64_t, 2>;
    static bool isUnwritten(const IndexEntry& entry) { return entry[1] == -1; }

    /// The place of the file that holds a chunk, and the chunk's entry in that file's index.
    std::pair<Shape, std::int64_t> locate(Shape place) const;
    /// The name of the file at a place, within the array's folder.
    std::string keyOf(const Shape& file, char between) const;

    std::int64_t indexBytes() const;
    std::vector<IndexEntry> decodeIndex(Bytes stored) const;
    /// Fills a chunk that was never written.
    void fillChunk(WritableBytes out) const;

    /// The array's path within its store, and the name of the file there that describes it.
    std::string path;
    std::string descriptionName;
    /// Whether keys start with "c".
    bool hasPrefix = false;
    /// What stands between the numbers of a key. OME-Zarr 0.2 has slashes, and is older than the setting that
    /// says so. Where the setting is missing, the files must tell.
    std::optional<char> separator;
    ChunkCoding coding;
    /// The bytes of the one element that fills the chunks that were never written.
    std::vector<std::byte> fill;
    /// The number of chunks in a shard along each axis. The list is empty if there are no shards.
    Shape shard;
    ChunkCoding indexCoding;
    bool indexFirst = false;
    std::size_t rank = 0;
};

/// Runs `work`, and adds a chunk's key to the message of any BadData from it.
void namingChunk(const std::string& key, const std::function<void()>& work);

}  // namespace texelscope
