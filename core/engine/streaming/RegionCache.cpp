#include "core/engine/streaming/RegionCache.h"

#include "core/engine/streaming/Streamer.h"

namespace texelscope {
namespace {

/// The cells that cover a region of a slice. None for a region that is thick along every axis.
std::vector<Region> cellsOf(const ImageRequest& request, const Region& region) {
    constexpr std::int64_t thickestSlice = 2;
    constexpr std::int64_t side = 128;
    const ImageShape shape = request.shape();
    const int normal = std::ranges::min({2, 1, 0}, {}, [&](int axis) { return region.size()[axis]; });
    if (region.size()[normal] > thickestSlice) return {};
    Index3 cell{side, side, side};
    if (request.node->isSource()) {
        // A file's planes are far apart and its rows near, so the cells are flat and wide.
        const Index3 chunkSize = request.node->source()->source->chunkSize();
        cell = {std::clamp<std::int64_t>(chunkSize.x, side, 4096),
                std::clamp<std::int64_t>(chunkSize.y, 2 * side, 4096),
                std::clamp<std::int64_t>(chunkSize.z, normal == 0 ? 8 : 32, side)};
    } else {
        cell = {4 * side, normal == 0 ? 2 * side : side, 32};
    }
    cell[normal] = 1;
    return splitIntoTiles(region.rounded(cell).intersected(shape.region()), cell);
}

ReadCache::Key keyOf(const Region& cell) {
    return {cell.begin.x, cell.begin.y, cell.begin.z, cell.end.x, cell.end.y, cell.end.z};
}

}  // namespace

void readThroughCache(const ReadCache& cache, std::span<const Region> cells, const Region& region,
                      WritableBytes out, const std::function<void(const Region&, WritableBytes)>& make) {
    const std::int64_t texelBytes = std::ssize(out) / region.texels();
    for (const Region& cell : cells) {
        const auto bytes = static_cast<std::size_t>(cell.texels() * texelBytes);
        ReadCache::Cell cached = cache.find(keyOf(cell));
        if (!cached) {
            cached = ReadCache::makeCell(cell.texels() * texelBytes);
            make(cell, {cached.get(), bytes});
            cache.keep(keyOf(cell), cached, cell.texels() * texelBytes);
        }
        copyOverlap(cell, {cached.get(), bytes}, region, out);
    }
}

HostBuffer RegionCache::read(DeviceContext& context, const ImageRequest& request, const Region& region,
                             const Task& task) {
    Streamer streamer(context, task);
    const std::vector<Region> cells = cellsOf(request, region);
    if (cells.empty()) return streamer.read(request, region);
    const HostBuffer texels(region.texels() * request.shape().texelBytes());
    const std::shared_ptr<const ReadCache> cache = cacheOf(request);
    // Over the network, the cells that are missing are requested together.
    Region together;
    for (const Region& cell : cells)
        if (isRemote(*request.node->source()) && !cache->find(keyOf(cell))) together = together.united(cell);
    const HostBuffer downloaded = together.empty() ? HostBuffer() : streamer.read(request, together);
    readThroughCache(*cache, cells, region, texels.bytes(), [&](const Region& cell, WritableBytes out) {
        if (together.contains(cell))
            copyOverlap(together, downloaded.bytes(), cell, out);
        else
            streamer.read(request, cell, out);
    });
    return texels;
}

std::int64_t RegionCache::bytesToRead(const ImageRequest& request, const Region& region) {
    const std::vector<Region> cells = cellsOf(request, region);
    const std::shared_ptr<const ReadCache> cache = cacheOf(request);
    const bool isKept = !cells.empty() && std::ranges::all_of(cells, [&](const Region& cell) {
        return cache->find(keyOf(cell)) != nullptr;
    });
    return isKept ? 0 : bytesReadFor(request, region);
}

void RegionCache::forget(const std::function<bool(const ImageRequest&)>& unwanted) {
    std::erase_if(m_caches, [&](const auto& entry) { return unwanted(entry.first); });
}

std::shared_ptr<const ReadCache> RegionCache::cacheOf(const ImageRequest& request) {
    constexpr std::size_t most = 16;
    const auto found = std::ranges::find(m_caches, request, [](const auto& entry) { return entry.first; });
    if (found != m_caches.end())
        m_caches.splice(m_caches.begin(), m_caches, found);
    else
        m_caches.emplace_front(request, std::make_shared<const ReadCache>());
    if (m_caches.size() > most) m_caches.pop_back();
    return m_caches.front().second;
}

}  // namespace texelscope
