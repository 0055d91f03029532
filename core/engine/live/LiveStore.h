#pragma once

#include "core/engine/graph/ImageRequest.h"
#include "core/engine/memory/Image.h"

#include <map>

namespace texelscope {

class Engine;
class LiveImage;
class LiveSource;

/// The back end's copies of live images. No file can restore one, so it goes to the host before it is given
/// up.
class LiveStore {
public:
    LiveStore(Backend& backend, std::shared_ptr<Ledger> ledger)
        : m_backend(&backend), m_ledger(std::move(ledger)) {}

    /// The back end's copy of a live image. Returns null unless the request is for one, without steps.
    std::shared_ptr<Image> find(const ImageRequest& request) const;

    /// Memory for the image that replaces `old`, which may be null. The old image's memory is reused if
    /// nothing else is using it. Nothing changes until `keep`.
    std::shared_ptr<Image> imageToReplace(const LiveImage* old, const ImageShape& shape,
                                          const std::string& owner);
    /// Memory for a changed version of `old`, which starts with the old image's texels. Nothing changes until
    /// `keep`.
    std::shared_ptr<Image> imageToChange(const LiveImage& old, const ImageShape& shape,
                                         const std::string& owner);
    /// Stores an image from `imageToReplace` or `imageToChange`, once it has been written.
    std::shared_ptr<LiveImage> keep(std::shared_ptr<Image> image, const std::shared_ptr<LiveImage>& old,
                                    Engine& engine);

    /// Copies a region of a live image to `out`. Returns false if the store does not hold the image.
    bool download(const LiveImage& live, const Region& region, WritableBytes out);
    void copyToHost(const LiveImage& live);
    /// Copies to the host every live image that a request reads.
    void copyToHost(const ImageRequest& request);

    /// Gives up the back end's copies of a version's images.
    void moveToHost(const LiveSource& source);
    /// Moves the oldest idle image to the host, and returns whether there was one.
    bool evictOne();
    /// Moves all images to the host, and marks those that cannot be read as lost.
    void leaveBackend();
    /// Frees the images that no version has any more.
    void sweep();

private:
    struct Kept {
        /// The live image. The weak pointer also keeps its address from being used again.
        std::weak_ptr<LiveImage> live;
        std::shared_ptr<Image> image;
        std::uint64_t written = 0;
    };

    std::shared_ptr<Image> imageOf(const LiveImage* live) const;

    Backend* m_backend;
    std::shared_ptr<Ledger> m_ledger;
    std::map<const LiveImage*, Kept> m_kept;
    std::uint64_t m_clock = 0;
};

}  // namespace texelscope
