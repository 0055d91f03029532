#pragma once

#include "core/engine/graph/ImageRequest.h"

namespace texelscope {

/// One image that goes into a result.
struct PlanStage {
    ImageRequest image;
    /// The part of the image that is needed.
    Region region;
    /// Whether the image is computed from its inputs, rather than read from a source or found in memory.
    bool isComputed = false;
    /// The earlier stages that this stage reads. An operation over frames lists none, since it reads the
    /// frames one by one.
    std::vector<std::size_t> inputs;
    /// The last stage that reads this stage's image. The result's stage names itself.
    std::size_t lastReader = 0;
};

/// Decides what to compute of a node that is not a source, given the region that is needed: that region, a
/// larger one, or nothing if it is at hand.
using RegionChoice = std::function<std::optional<Region>(const ImageRequest&, const Region&)>;

/// Follows the footprints from a region of an image back to its sources. Each image is one stage, after those
/// that it reads, so the result is last.
std::vector<PlanStage> planFor(const ImageRequest& result, const Region& region,
                               const RegionChoice& choose = {});

/// The image of its input that an operation over frames reads in one pass.
ImageRequest frameOfInput(const ImageRequest& image, std::int64_t frame);

}  // namespace texelscope
