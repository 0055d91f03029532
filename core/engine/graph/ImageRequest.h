#pragma once

#include "core/engine/graph/Filter.h"

namespace texelscope {

/// Names one image: a subresource of a node.
struct ImageRequest {
    ImageRequest() = default;
    ImageRequest(SharedNode node, const Subresource& subresource = {})
        : node(std::move(node)), subresource(subresource) {}
    /// An image of a dataset after some steps. Throws Error if a step cannot take its input.
    ImageRequest(std::shared_ptr<const Dataset> dataset, const Subresource& subresource = {},
                 const Steps& steps = {});

    const Dataset& described() const { return node->description(); }
    ImageShape shape() const { return node->layout().imageAt(subresource.level); }

    /// The image of an input that this image reads. A single frame, layer, face or level stands for all.
    ImageRequest imageOf(const SharedNode& input) const;

    bool operator==(const ImageRequest& other) const {
        return subresource == other.subresource &&
               (node == other.node || (node && other.node && node->key() == other.node->key()));
    }

    SharedNode node;
    Subresource subresource;
};

}  // namespace texelscope
