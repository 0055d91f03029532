#pragma once

#include "core/engine/graph/Filter.h"

namespace texelscope {

/// Names one image: a subresource of a dataset, after some filter steps.
struct ImageRequest {
    std::shared_ptr<const Dataset> dataset;
    Subresource subresource;
    Steps steps;

    /// What the image holds and how its numbers become values. A fill value has become NaN.
    /// Its source is only good when there are no steps.
    Dataset described() const;

    ImageShape shape() const { return described().layout.imageAt(subresource.level); }

    /// The image before the last step.
    ImageRequest before() const { return {dataset, subresource, {steps.begin(), steps.end() - 1}}; }
    /// The image that the last step's operation reads: that one, or the result of the step's preparation.
    ImageRequest input() const;
    /// The second image that it reads, if any.
    std::optional<ImageRequest> otherInput() const;
    Operation operation() const;
    /// Whether it is made from a dataset, or compared with it.
    bool uses(const std::shared_ptr<const Dataset>& other) const;

    /// Its values are no longer the quantity that the dataset holds.
    bool isDerived() const {
        return std::ranges::any_of(steps, [](const Step& step) { return step.filter->derives; });
    }

    /// The last step's result, and any scratch image.
    std::int64_t bytesOfStep() const;

    bool hasSameOrigin(const ImageRequest& other) const {
        return dataset->source->version() == other.dataset->source->version() &&
               subresource == other.subresource;
    }
    /// Steps treat labels otherwise than a quantity, and one file may be taken for either.
    bool operator==(const ImageRequest& other) const {
        return hasSameOrigin(other) && steps == other.steps &&
               (steps.empty() || dataset->kind == other.dataset->kind);
    }
};

}  // namespace texelscope
