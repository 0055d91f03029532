#include "core/io/formats/zarr/RemoteChunks.h"

#include "core/base/Waiting.h"
#include "core/io/formats/zarr/ZarrFiles.h"
#include <semaphore>
#include <tbb/task_arena.h>

namespace texelscope {
namespace {

void requireWithinShard(const ZarrChunks::IndexEntry& range, std::int64_t shardBytes,
                        const std::string& key) {
    if (const auto [offset, size] = range; offset < 0 || size < 1 || size > shardBytes - offset)
        throw Damaged("the index of " + key + " is damaged, or the shard is truncated.");
}

}  // namespace

std::shared_ptr<const ObjectBytes> RemoteChunks::readUnsharded(const Shape& file) const {
    const auto readWith = [&](char separator, bool isGuess) {
        std::shared_ptr<const ObjectBytes> object =
            m_objects->read(pathIn(m_chunks.path, m_chunks.keyOf(file, separator)), std::nullopt, isGuess);
        if (object) m_separator = separator;
        return object;
    };
    if (const char known = m_separator; known != '\0') return readWith(known, false);
    // A key of one number is the same with either separator.
    if (file.size() < 2) return readWith('.', false);
    char denied = '\0';
    for (const char separator : {'.', '/'}) {
        try {
            if (std::shared_ptr<const ObjectBytes> object = readWith(separator, true)) return object;
        } catch (const AccessDenied&) {
            if (denied == '\0') denied = separator;
        }
    }
    // A denial does not show that the chunk is missing, so only finding it elsewhere excuses one.
    return denied != '\0' ? readWith(m_separator != '\0' ? m_separator.load() : denied, false) : nullptr;
}

std::shared_future<RemoteChunks::Index> RemoteChunks::indexOf(const std::string& key) const {
    constexpr std::int64_t mostKeptBytes = 64 << 20;
    const std::int64_t bytes = m_chunks.indexBytes();
    const auto fetch = [this, key, bytes] {
        Index index;
        namingChunk(key, [&] {
            if (const auto stored = m_objects->read(key, ByteRange{m_chunks.indexFirst ? 0 : -bytes, bytes}))
                index = {m_chunks.decodeIndex(bytesOfText(stored->bytes)), stored->version};
        });
        return index;
    };
    std::unique_lock lock(m_mutex);
    if (std::ssize(m_indices) > mostKeptBytes / bytes) m_indices.clear();
    const std::shared_future<Index> index =
        m_indices.try_emplace(key, std::async(std::launch::deferred, fetch)).first->second;
    lock.unlock();
    if (failureOf([&] { index.get(); })) {
        lock.lock();
        m_indices.erase(key);
    }
    return index;
}

std::vector<RemoteChunks::Run> RemoteChunks::runsOf(const std::string& key,
                                                    std::span<const Shape* const> places,
                                                    const ChunkedArray::TakeChunk& take) const {
    // A gap of this size arrives sooner than another request would. Longer runs are better fetched in
    // parallel.
    constexpr std::int64_t widestGap = 16 << 10;
    constexpr std::int64_t longestRun = 4 << 20;
    const std::shared_future<Index> index = indexOf(key);
    const std::vector<ZarrChunks::IndexEntry>& entries = index.get().entries;
    std::vector<std::pair<ZarrChunks::IndexEntry, const Shape*>> written;
    for (const Shape* const place : places) {
        const std::int64_t entry = m_chunks.locate(*place).second;
        if (entries.empty() || ZarrChunks::isUnwritten(entries[entry]))
            deliver(*place, std::nullopt, take);
        else
            written.emplace_back(entries[entry], place);
    }
    std::ranges::sort(written);
    std::vector<Run> runs;
    for (const auto& chunk : written) {
        const auto [offset, size] = chunk.first;
        requireWithinShard(chunk.first, index.get().version.size.value_or(maxImageBytes), key);
        if (runs.empty() || offset - runs.back().range.offset > runs.back().range.size + widestGap ||
            runs.back().range.size > longestRun)
            runs.push_back({key, index, {offset, 0}});
        Run& run = runs.back();
        run.range.size = std::max(run.range.size, offset + size - run.range.offset);
        run.chunks.push_back(chunk);
    }
    return runs;
}

void RemoteChunks::downloadShard(const std::string& key, std::span<const Shape* const> places,
                                 const ChunkedArray::TakeChunk& take) const {
    const std::shared_ptr<const ObjectBytes> shard = m_objects->read(key, std::nullopt);
    const Bytes stored = shard ? bytesOfText(shard->bytes) : Bytes();
    const auto part = [&](const ZarrChunks::IndexEntry& range) {
        requireWithinShard(range, std::ssize(stored), key);
        return stored.subspan(range[0], range[1]);
    };
    std::vector<ZarrChunks::IndexEntry> entries;
    if (const std::int64_t bytes = m_chunks.indexBytes(); shard) {
        const Bytes index = part({m_chunks.indexFirst ? 0 : std::ssize(stored) - bytes, bytes});
        namingChunk(key, [&] { entries = m_chunks.decodeIndex(index); });
    }
    for (const Shape* const place : places) {
        const std::int64_t entry = m_chunks.locate(*place).second;
        const bool isWritten = shard && !ZarrChunks::isUnwritten(entries[entry]);
        deliver(*place, isWritten ? std::optional(part(entries[entry])) : std::nullopt, take);
    }
}

void RemoteChunks::deliver(const Shape& place, std::optional<Bytes> stored,
                           const ChunkedArray::TakeChunk& take) const {
    // Far more threads wait than there are cores, and each that decodes touches a chunk's worth of memory.
    static std::counting_semaphore<> cores(tbb::this_task_arena::max_concurrency());
    cores.acquire();
    const auto release = [](std::counting_semaphore<>* taken) { taken->release(); };
    const std::unique_ptr<std::counting_semaphore<>, decltype(release)> turn(&cores);
    take(place, [&](const Shape&, WritableBytes out) {
        if (stored)
            namingChunk(m_chunks.keyOf(m_chunks.locate(place).first, m_separator),
                        [&] { m_chunks.coding.decode(*stored, out); });
        else
            m_chunks.fillChunk(out);
    });
}

void RemoteChunks::download(std::span<const Shape> places, std::size_t atOnce,
                            const ChunkedArray::TakeChunk& take) const {
    if (m_chunks.shard.empty()) {
        const auto fetchChunk = [&](std::size_t index) {
            const std::shared_ptr<const ObjectBytes> object =
                readUnsharded(m_chunks.locate(places[index]).first);
            deliver(places[index], object ? std::optional(bytesOfText(object->bytes)) : std::nullopt, take);
        };
        forEachAtOnce(places.size(), fetchChunk, atOnce);
        return;
    }
    std::map<std::string, std::vector<const Shape*>> byKey;
    for (const Shape& place : places)
        byKey[pathIn(m_chunks.path, m_chunks.keyOf(m_chunks.locate(place).first, m_separator))].push_back(
            &place);
    const std::vector<std::pair<std::string, std::vector<const Shape*>>> shards(byKey.begin(), byKey.end());
    // Whole shards need no round trip for their index. A few of them arrive sooner as many ranges, though.
    constexpr std::size_t fewestWholeAtOnce = 8;
    const std::size_t perShard = productOf(m_chunks.shard);
    if (std::min(shards.size(), atOnce / perShard) >= fewestWholeAtOnce &&
        shards.size() * perShard == places.size()) {
        const auto fetchShard = [&](std::size_t shard) {
            downloadShard(shards[shard].first, shards[shard].second, take);
        };
        forEachAtOnce(shards.size(), fetchShard, atOnce / perShard);
        return;
    }
    std::vector<std::vector<Run>> runsOfShards(shards.size());
    forEachAtOnce(
        shards.size(),
        [&](std::size_t shard) {
            runsOfShards[shard] = runsOf(shards[shard].first, shards[shard].second, take);
        },
        atOnce);

    std::vector<Run> runs;
    for (std::vector<Run>& own : runsOfShards) std::ranges::move(own, std::back_inserter(runs));
    const auto fetchRun = [&](std::size_t index) {
        const Run& run = runs[index];
        const std::shared_ptr<const ObjectBytes> part =
            m_objects->readMore(run.key, run.range, run.index.get().version);
        for (const auto& [entry, place] : run.chunks)
            deliver(*place, bytesOfText(part->bytes).subspan(entry[0] - run.range.offset, entry[1]), take);
    };
    forEachAtOnce(runs.size(), fetchRun, atOnce);
}

}  // namespace texelscope
