#pragma once

#include "core/engine/graph/ImageRequest.h"
#include "core/engine/memory/Image.h"

#include "core/engine/live/LiveStore.h"
#include <list>

namespace texelscope {

/// An image that stays on the device for as long as this is held.
struct Resident {
    std::shared_ptr<Image> image;
    Rescale rescale;

    const Storage& storage() const { return image->onDevice(); }
    Operand operand() const { return {&storage(), rescale}; }
};

/// Loads and computes images as they are asked for, and keeps them until their memory is needed.
class Residency {
public:
    Residency(Backend& backend, std::shared_ptr<Ledger> ledger)
        : m_backend(&backend), m_ledger(std::move(ledger)), m_live(backend, m_ledger) {}

    LiveStore& live() { return m_live; }

    Resident whole(const ImageRequest& request, const Task& task);

    /// Makes sure of one region only, where that is quicker than the whole.
    Resident covering(const ImageRequest& request, const Region& region, const Task& task);

    /// Makes images whole before they are needed, in order, as far as there is room without evicting one of
    /// them or `shown`. Their uploads go beside other work. Returns whether there was room for all.
    bool prefetch(const ImageRequest& shown, std::span<const ImageRequest> wanted, const Task& task);
    /// Whether a region would have to wait for a large volume to be read, of which a few planes could be had
    /// at once.
    bool isDelayed(const ImageRequest& request, const Region& region) const;
    bool holds(const ImageRequest& request) const;

    /// The images that have last been pushed out of the back end's memory and not been needed since, newest
    /// first.
    std::vector<Allocation> evicted() const;
    /// Evicts idle images until a pool is within its budget.
    void shrinkToBudget(MemoryPool pool);

    void evictAllIdle();
    /// Drops every image that `unwanted` picks.
    void forget(const std::function<bool(const ImageRequest&)>& unwanted);

    /// Runs `work`, and while it runs out of memory, evicts the least recently used image and runs
    /// it again. Images that `work` itself has used are spared, or it would never finish.
    template <class Work>
    decltype(auto) withEviction(const Work& work) {
        const std::uint64_t began = m_clock;
        while (true) {
            try {
                return work();
            } catch (const OutOfMemory&) {
                if (!evictOne(began)) throw;
            }
        }
    }

private:
    struct Entry {
        ImageRequest request;
        Resident resident;
        std::uint64_t lastUse = 0;

        bool isIdle() const { return resident.image.use_count() == 1; }
    };

    Resident find(const ImageRequest& request);
    void recycleOtherVersions(const ImageRequest& request, Image& image);
    void recycleEarlierEdits(const ImageRequest& request, Image& image);
    static void prepareToLoad(const ImageRequest& request, Image& image, const Task& task);
    void loadSlabs(const ImageRequest& request, Image& image, const std::vector<Region>& slabs,
                   const Task& task);
    void recycleOldFrames(const ImageRequest& request, std::uint64_t unusedSince);
    void loadAsync(const ImageRequest& request, const Task& task);
    void computeWhole(const ImageRequest& request, Image& image, const Task& task);
    void compute(const ImageRequest& request, const Region& region, Image& image, const Task& task);

    bool evictOne(std::uint64_t unusedSince);

    Backend* m_backend;
    std::shared_ptr<Ledger> m_ledger;
    LiveStore m_live;
    std::list<Entry> m_entries;
    std::list<std::pair<ImageRequest, Allocation>> m_evicted;
    std::uint64_t m_clock = 0;
};

}  // namespace texelscope
