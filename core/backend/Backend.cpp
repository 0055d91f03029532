#include "core/backend/Backend.h"

namespace texelscope {

double applyOn(Backend& backend, const Operation& operation, const OperationArgs& arguments) {
    const auto* const objects = std::get_if<ObjectOperation>(&operation);
    return objects != nullptr ? backend.objects().apply(*objects, arguments)
                              : backend.filters().apply(operation, arguments);
}

// The cuts go across y first, because the kernels march along z and want it long.
std::vector<Region> slabsFor(const Backend& backend, const Operation& operation, const Region& region,
                             std::int64_t channels) {
    constexpr std::int64_t tileRows = 32;
    const std::int64_t texels = backend.slabTexels() / (costOf(operation) * channels);
    if (texels >= region.texels() || algorithmIn(operation) != nullptr) return {region};
    Index3 slab = region.size();
    const auto cut = [&](int axis, std::int64_t multiple) {
        const std::int64_t length = texels / (slab.product() / slab[axis]);
        slab[axis] = std::min(std::max(length / multiple * multiple, multiple), slab[axis]);
    };
    cut(1, tileRows);
    // A separable filter would filter the planes around a thin slab again and again.
    if (!std::holds_alternative<Convolution>(operation) && !std::holds_alternative<MinMaxFilter>(operation))
        cut(2, 4);
    cut(0, tileRows);
    return splitIntoTiles(region, slab);
}

}  // namespace texelscope
