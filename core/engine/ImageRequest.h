#pragma once

#include "core/engine/Filter.h"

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

    /// The image that the last step reads.
    ImageRequest input() const { return {dataset, subresource, {steps.begin(), steps.end() - 1}}; }

    bool hasSameOrigin(const ImageRequest& other) const {
        return dataset->source->version() == other.dataset->source->version() &&
               subresource == other.subresource;
    }
    bool operator==(const ImageRequest& other) const { return hasSameOrigin(other) && steps == other.steps; }
};

}  // namespace texelscope
