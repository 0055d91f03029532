#pragma once

#include "core/backend/Storage.h"
#include "core/data/Number.h"
#include "core/kernels/filters/Similarity.h"
#include "core/kernels/reductions/Area.h"
#include "core/kernels/reductions/Binning.h"
#include "core/kernels/reductions/ErrorSums.h"
#include "core/kernels/reductions/Moments.h"

namespace texelscope {

using AnyMoments = std::variant<Moments<std::int32_t>, Moments<std::uint32_t>, Moments<std::int64_t>,
                                Moments<std::uint64_t>, Moments<float>, Moments<double>>;

/// A region of two images of one size.
struct ComparedRegion {
    /// The bytes of one channel of both images in the region.
    std::int64_t channelBytes() const {
        return region.texels() *
               (bytesOf(own.storage->shape().type) + bytesOf(reference.storage->shape().type));
    }

    Operand own;
    Operand reference;
    Region region;
};

/// Reads an image, and returns a few numbers.
class ReductionBackend : public Interface {
public:
    /// The stored numbers of one channel at texels inside the image.
    virtual std::vector<Number> gather(const Storage& image, int channel, std::span<const Int3> texels) = 0;
    virtual AnyMoments moments(const Storage& image, int channel, const Area& area) = 0;
    /// Counts a channel's values, with one count for each of the binning's slots.
    virtual std::vector<std::int64_t> count(const Storage& image, int channel, const Area& area,
                                            const Binning& binning) = 0;

    virtual ErrorSums errors(const ComparedRegion& images, std::span<const ChannelPair> channels,
                             const ErrorMetric& metric) = 0;
    /// Sums the similarity of the windows that are centred in the region, all of which lie inside the images.
    virtual SimilaritySum similarity(const ComparedRegion& images, const ChannelPair& channels,
                                     const Similarity& similarity) = 0;
};

}  // namespace texelscope
