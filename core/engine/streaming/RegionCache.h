#pragma once

#include "core/data/sources/ReadCache.h"
#include "core/engine/graph/ImageRequest.h"

#include <list>

namespace texelscope {

class DeviceContext;

/// Regions of images that are too large to hold. Those of slices go through the read cache in cells, so that
/// panning and zooming neither read nor filter them again.
class RegionCache {
public:
    HostBuffer read(DeviceContext& context, const ImageRequest& request, const Region& region,
                    const Task& task);
    /// What that would go through of the image's files.
    std::int64_t bytesToRead(const ImageRequest& request, const Region& region);

    void forget(const std::function<bool(const ImageRequest&)>& unwanted);

private:
    std::shared_ptr<const ReadCache> cacheOf(const ImageRequest& request);

    std::list<std::pair<ImageRequest, std::shared_ptr<const ReadCache>>> m_caches;
};

}  // namespace texelscope
