#pragma once

#include "core/engine/streaming/ReducedCopy.h"

#include <list>

namespace texelscope {

/// A smaller image that covers the same space as another.
struct ProxyImage {
    ImageRequest image;
    /// From positions in the other to its own.
    Real3 scale{1, 1, 1};
    /// How much of it has been read.
    double fraction = 1;
};

/// The coarsest level of an image's pyramid that still has a texel for each of these steps, with the image's
/// filter steps scaled to it. Nothing if that is the image's own.
std::optional<ProxyImage> levelFor(const ImageRequest& request, std::span<const Real3> strides);

/// Keeps the reduced copies that were used last.
class ProxyImages {
public:
    /// An image's steps, scaled to the reduced copy of its original. That is worked on for a turn, unless
    /// that is 0.
    ProxyImage of(DeviceContext& context, const ImageRequest& request, const Task& task, double milliseconds);
    /// Whether there is anything to see without a turn.
    bool hasBegun(const ImageRequest& request) const;

    void forget(DeviceContext& context, const std::function<bool(const ImageRequest&)>& unwanted);

private:
    std::list<std::shared_ptr<ReducedCopy>> m_copies;
};

}  // namespace texelscope
