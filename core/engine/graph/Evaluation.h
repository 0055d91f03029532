#pragma once

#include "core/engine/graph/ImageRequest.h"
#include "core/engine/memory/Image.h"

namespace texelscope {

class Residency;

/// The computing of one region of one image from its inputs. It is the engine's only evaluator: whole images
/// and bricks differ in nothing but the boxes that their storage stands for.
class Evaluation {
public:
    /// An evaluation with inputs and a result that are stored whole.
    Evaluation(ImageRequest image, const Region& region);
    /// An evaluation with inputs that are stored as the boxes of `brickOf`, and a result that is stored as
    /// `resultBox`. The texels equal those of the whole image bit for bit.
    /// A projection along an axis takes its input in passes of about `passBytes`.
    static Evaluation onBricks(ImageRequest image, const Region& region, std::int64_t passBytes);

    /// How many times the operation is applied. Only a projection has several passes.
    std::int64_t passes() const;
    std::vector<ImageRequest> inputsOf(std::int64_t pass) const;
    Region brickOf(const ImageRequest& input, std::int64_t pass) const;
    /// The box that the result's storage stands for. It holds the region.
    const Region& resultBox() const { return m_resultBox; }

    /// Applies the operation for one pass, and returns the milliseconds spent computing. More urgent jobs may
    /// cut in, and may work on the same result: what they have done is not done again.
    double run(Residency& residency, std::span<const Resident> inputs, Image& result, std::int64_t pass,
               const Task& task) const;

private:
    ImageRequest m_image;
    Region m_region;
    Operation m_operation;
    Footprint m_footprint;
    Region m_resultBox;
    /// The part of the input that each pass of a projection along an axis reads. Empty if one pass reads all.
    std::vector<Region> m_passBoxes;
};

}  // namespace texelscope
