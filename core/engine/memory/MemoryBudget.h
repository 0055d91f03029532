#pragma once

#include "core/backend/Backend.h"
#include "core/engine/graph/ImageRequest.h"
#include "core/engine/live/LiveStore.h"

namespace texelscope {

/// The most bytes that a modest network delivers without a noticeable wait.
inline constexpr std::int64_t promptDownloadBytes = 4 << 20;

/// How much of a back end's memory can be counted on, and so which images are kept whole and which are
/// streamed.
class MemoryBudget {
public:
    MemoryBudget(Backend& backend, LiveStore& live, std::shared_ptr<Ledger> ledger, bool streamsRemote);

    MemoryPool pool() const { return m_pool; }
    /// The budget, or less if other programs have taken the memory.
    std::int64_t bytes() const;
    /// The most that one brick of a stream may take.
    std::int64_t brickBytes() const;

    /// Whether the image, and each that it is made from, can be whole in the back end's memory. If not it is
    /// about to be streamed, so a live one is copied to the host. With `streamsRemote`, a large level of a
    /// remote pyramid never fits.
    bool fits(const ImageRequest& request) const;
    /// Whether two images can be made and then held at the same time.
    bool fitTogether(const ImageRequest& first, const ImageRequest& second) const;
    /// Whether images can be made one after another, while those before them are held.
    bool fitInTurn(std::span<const ImageRequest> images) const;
    /// Throws BeyondBudget that names `doing`, unless the image fits whole. Work that cannot be done in parts
    /// calls this first.
    void require(const ImageRequest& request, std::string_view doing) const;

    /// Measures the memory that other programs have left, and takes it into account.
    MemoryAmounts measure();
    /// Runs `work`. While it runs out of memory in spite of the estimates, lowers the budget and runs it
    /// again, so that it streams more.
    void shrinkingFor(const std::function<void()>& work);
    /// Restores the budget that `shrinkingFor` has lowered, once memory has been freed.
    void relax() { m_ceiling = PoolUsage::unlimited; }

private:
    /// The most memory that making the image takes at one time. Nothing if it is beyond the back end's
    /// limits.
    std::optional<std::int64_t> peakOf(const ImageRequest& request) const;

    bool hasRoomFor(const ImageRequest& request) const;
    /// Whether an image is streamed because downloading all of it would take too long.
    bool isTooFar(const ImageRequest& request) const;

    Backend* m_backend;
    LiveStore* m_live;
    std::shared_ptr<Ledger> m_ledger;
    MemoryPool m_pool;
    bool m_streamsRemote;
    std::int64_t m_available = PoolUsage::unlimited;
    std::int64_t m_ceiling = PoolUsage::unlimited;
};

}  // namespace texelscope
