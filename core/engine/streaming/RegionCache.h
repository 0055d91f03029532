#pragma once

#include "core/data/sources/ReadCache.h"
#include "core/engine/graph/ImageRequest.h"

#include <list>

namespace texelscope {

class DeviceContext;

/// Fills `out` with a region from cells that cover it. `make` fills each cell that is not in the cache.
void readThroughCache(const ReadCache& cache, std::span<const Region> cells, const Region& region,
                      WritableBytes out, const std::function<void(const Region&, WritableBytes)>& make);

/// Regions of images that are too large to hold. Those of slices go through the read cache in cells, so that
/// panning and zooming neither read nor filter them again.
class RegionCache {
public:
    HostBuffer read(DeviceContext& context, const ImageRequest& request, const Region& region,
                    const Task& task);
    /// How many bytes of the image's files `read` would go through.
    std::int64_t bytesToRead(const ImageRequest& request, const Region& region);

    void forget(const std::function<bool(const ImageRequest&)>& unwanted);

    /// The cells that are kept of an image. Any thread may use them.
    std::shared_ptr<const ReadCache> cacheOf(const ImageRequest& request);

private:
    std::list<std::pair<ImageRequest, std::shared_ptr<const ReadCache>>> m_caches;
};

}  // namespace texelscope
