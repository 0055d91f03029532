#pragma once

#include "core/engine/streaming/BrickIterator.h"
#include "core/engine/streaming/ProxyImages.h"

namespace texelscope {

class DeviceContext;

/// Gives the texels of any node. It decides whether an image is held whole or streamed, so no caller has to.
class Provider {
public:
    explicit Provider(DeviceContext& context) : m_context(&context) {}

    /// An image in the back end's memory, for work that cannot be done in parts. Throws BeyondBudget that
    /// names `doing` if it is too large.
    Resident whole(const ImageRequest& image, const Task& task, std::string_view doing) const;
    /// Loads or computes an image ahead of its use, or at least one region of it. Gives nothing for an image
    /// that is streamed, since that is never held.
    std::optional<Resident> hold(const ImageRequest& image, const Task& task,
                                 const std::optional<Region>& region = {}) const;
    /// The stored texels of a region, on the host.
    HostBuffer region(const ImageRequest& image, const Region& region, const Task& task) const;
    /// Visits a box of an image, in bricks that are in the back end's memory.
    void forEachBrick(const ImageRequest& image, const Region& box, BrickIterator::Order order,
                      const Task& task, const BrickIterator::Visitor& visit) const;
    /// A downsampled proxy of an image, which is refined for the given milliseconds. Gives nothing if the
    /// image itself can be held.
    std::optional<ProxyImage> preview(const ImageRequest& image, const Task& task, double milliseconds) const;

    /// Loads or computes whole images before they are needed, in order, as far as that evicts neither them
    /// nor `shown`. Returns whether all are held.
    bool prefetch(const ImageRequest& shown, std::span<const ImageRequest> wanted, const Task& task) const;
    /// Whether a region must wait for a large volume to be read whole, although a few of its planes could be
    /// read at once.
    bool isDelayed(const ImageRequest& image, const Region& region) const;
    /// The time that an image's own operation took when it was last computed whole. 0 if it never was.
    double millisecondsOf(const ImageRequest& image) const;

private:
    DeviceContext* m_context;
};

}  // namespace texelscope
