#pragma once

#include "core/engine/graph/Evaluation.h"
#include "core/engine/graph/Plan.h"
#include "core/engine/live/LiveStore.h"
#include <deque>
#include <list>

namespace texelscope {

/// Loads and computes whole images as they are asked for, and keeps them until their memory is needed.
class Residency {
public:
    Residency(Backend& backend, std::shared_ptr<Ledger> ledger)
        : m_backend(&backend), m_ledger(std::move(ledger)), m_live(backend, m_ledger) {}

    Backend& backend() const { return *m_backend; }
    LiveStore& live() { return m_live; }

    Resident whole(const ImageRequest& request, const Task& task);
    /// Computes a whole image in the given storage, which it keeps until it is forgotten.
    void computeInto(const ImageRequest& request, std::unique_ptr<Storage> storage, const Task& task);
    /// Loads or computes only one region of an image, where that is quicker than the whole.
    Resident covering(const ImageRequest& request, const Region& region, const Task& task);
    /// Loads or computes whole images before they are needed, in order, as far as there is memory without
    /// evicting one of them or `shown`. Their uploads run asynchronously. Returns whether there was memory
    /// for all.
    bool prefetch(const ImageRequest& shown, std::span<const ImageRequest> wanted, const Task& task);

    /// Whether a region must wait for a large volume to be read whole, although a few of its planes could be
    /// read at once.
    bool isDelayed(const ImageRequest& request, const Region& region) const;
    bool holds(const ImageRequest& request) const;
    /// The time that an image's own operation took when it was last computed whole, or 0.
    double millisecondsOf(const ImageRequest& request) const;

    /// The images that have last been pushed out of the back end's memory and not been needed since, newest
    /// first.
    std::vector<Allocation> evicted() const;
    /// Evicts idle images until a pool is within its budget.
    void shrinkToBudget(MemoryPool pool);
    void evictAllIdle();
    /// Drops every image that `unwanted` picks.
    void forget(const std::function<bool(const ImageRequest&)>& unwanted);
    /// Drops the times of all that has been computed.
    void forgetTimes() { m_computed.clear(); }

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
        /// Whether the image was only a stage of another, or has been edited since. It is still right, but
        /// the next result may take its memory.
        bool isSpent = false;
        /// The key of the earlier edit that this image has followed.
        std::string predecessor;

        bool isIdle() const { return resident.image.use_count() == 1; }
    };

    /// A node's image that has been computed, whether it is still held or not.
    struct Computed {
        std::string key;
        Subresource subresource;
        double milliseconds = 0;
    };

    // Residency.cpp has the members that keep and evict images.
    Entry* entryOf(const ImageRequest& request);
    Resident find(const ImageRequest& request);
    bool evictOne(std::uint64_t unusedSince);

    // Loading.cpp has the members that read sources.
    static void prepareToLoad(const ImageRequest& request, Image& image, const Task& task);
    /// Takes an array that a caller has lent where the back end computes. Returns false for any other source.
    bool takeLent(const ImageRequest& request, Image& image);
    void load(const ImageRequest& request, Image& image, const Region& region, const Task& task);
    void loadAsync(const ImageRequest& request, const Task& task);
    void recycleOldFrames(std::span<const PlanStage> stages, std::uint64_t unusedSince);

    // Repainting.cpp has the members that make one version of painted labels from another.
    /// Fills a new image from another version of its labels, if one is held. Returns whether it has.
    bool takeOverPainted(const ImageRequest& request, Image& image);

    // Computing.cpp has the members that run plans.
    /// The stages that make a region, and the image of each stage that is at hand.
    std::pair<std::vector<PlanStage>, std::vector<Resident>> plan(const ImageRequest& request,
                                                                  const Region& region, const Task& task);
    void compute(const ImageRequest& request, const Region& region, const Task& task);
    void computeStage(const PlanStage& stage, std::span<const Resident> inputs, Image& image,
                      const Task& task);
    void addFrames(const PlanStage& stage, Image& image, const Task& task);
    void noteEdit(std::span<const PlanStage> stages);
    void recycleSpent(std::span<const PlanStage> remaining, Image& image);
    double& timeOf(const ImageRequest& request);

    Backend* m_backend;
    std::shared_ptr<Ledger> m_ledger;
    LiveStore m_live;
    std::list<Entry> m_entries;
    std::list<std::pair<ImageRequest, Allocation>> m_evicted;
    std::uint64_t m_clock = 0;
    /// The images that have been computed, oldest first.
    std::deque<Computed> m_computed;
    /// The keys of the inputs of the step that was edited last. They are spared, since the next edit will
    /// need them too.
    std::vector<std::string> m_editedInputs;
};

}  // namespace texelscope
