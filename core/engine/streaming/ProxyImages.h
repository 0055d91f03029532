#pragma once

#include "core/engine/streaming/ReducedCopy.h"
#include <list>

namespace texelscope {

/// A smaller image that covers the same space as another. Its values are approximate, so it is for previews
/// only.
struct ProxyImage {
    ImageRequest approximation;
    /// The scale from positions in the original image to positions in the proxy.
    Real3 scale{1, 1, 1};
    /// The fraction of the original image that has been read.
    double fraction = 1;
};

/// The coarsest level of an image's pyramid that still has a texel for each of these strides, with the
/// image's steps scaled to it. Nothing if that is the image's own level, or if the steps cannot be scaled.
std::optional<ProxyImage> levelFor(const ImageRequest& request, std::span<const Real3> strides);

/// For an image of a remote pyramid that is streamed, the finest level that arrives promptly. Nothing for any
/// other image.
std::optional<ProxyImage> overviewOf(DeviceContext& context, const ImageRequest& request);

/// Makes previews, and keeps the reduced copies that were used last.
class ProxyImages {
public:
    /// An image's steps, scaled to the reduced copies of its sources. Where a step's footprint rules that
    /// out, its own result is reduced. The copies are worked on for so many milliseconds.
    ProxyImage of(DeviceContext& context, const ImageRequest& request, const Task& task, double milliseconds);

    /// Whether an image's proxy has anything to show without further work.
    bool hasBegun(const ImageRequest& request) const;
    void forget(DeviceContext& context, const std::function<bool(const ImageRequest&)>& unwanted);

private:
    /// The node of the approximation, and how much of it has been read.
    std::pair<SharedNode, double> reduced(DeviceContext& context, const ImageRequest& image, const Task& task,
                                          double milliseconds);

    std::list<std::shared_ptr<ReducedCopy>> m_copies;
};

}  // namespace texelscope
