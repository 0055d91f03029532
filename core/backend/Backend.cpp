#include "core/backend/Backend.h"

namespace texelscope {

// The cuts go across y first, because the kernels march along z and want it long.
std::vector<Region> slabsFor(const Backend& backend, const Operation& operation, const Region& region,
                             std::int64_t channels) {
    constexpr std::int64_t tileRows = 32;
    const std::int64_t rowsOfX = backend.slabTexels() / (costOf(operation) * channels * region.size().x);
    Index3 slab = region.size();
    if (rowsOfX >= slab.y * slab.z) return {region};
    slab.y = std::min(std::max(rowsOfX / slab.z / tileRows * tileRows, tileRows), slab.y);
    // A separable filter would filter the planes around a thin slab again and again.
    if (!std::holds_alternative<Convolution>(operation) && !std::holds_alternative<MinMaxFilter>(operation))
        slab.z = std::min(std::max<std::int64_t>(rowsOfX / slab.y, 4), slab.z);
    return splitIntoTiles(region, slab);
}

}  // namespace texelscope
