#include "core/backend/ObjectBackend.h"
#include "core/backend/objects/BitMask.h"
#include "core/backend/objects/DistanceTransform.h"

namespace texelscope {

bool suitsAlgorithms(const Index3& size) {
    return size.product() < INT32_MAX && BitMask::wordsFor(size) < (1 << 27);
}

std::int64_t scratchBytesOf(const ObjectOperation& operation, const ImageShape& input,
                            const Rescale& rescale) {
    const std::int64_t texels = input.size.product();
    const std::int64_t mask = 4 * BitMask::wordsFor(input.size);
    const std::int64_t real = fitsFloats(input.type) && rescale.isIdentity() ? 4 : 8;
    // At most every second texel starts a run, or is the peak of a basin.
    const std::int64_t runs =
        (2 * mask) + (8 * divideRoundingUp<std::int64_t>(input.size.x, 2) * input.size.y * input.size.z);
    const std::int64_t basins =
        (3 * mask) + (texels * (8 + real)) + (divideRoundingUp<std::int64_t>(texels, 2) * (8 + (3 * real)));
    return std::visit(
        [&]<class Kind>(const Kind&) -> std::int64_t {
            if constexpr (std::is_same_v<Kind, Components> || std::is_same_v<Kind, FillHoles>)
                return runs + mask;
            else if constexpr (std::is_same_v<Kind, Distance>)
                return (4 * mask) + (12 * texels) + parabolaBytesFor(input.size);
            else if constexpr (std::is_same_v<Kind, Maxima> || std::is_same_v<Kind, Watershed>)
                return basins + (3 * mask);
            else
                return std::is_same_v<Kind, KeepObjects> ? 4 * mask : 0;
        },
        operation.kind);
}

}  // namespace texelscope
