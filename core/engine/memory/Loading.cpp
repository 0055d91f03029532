#include "core/base/Timeline.h"
#include "core/data/sources/Pieces.h"
#include "core/engine/lent/LentArray.h"
#include "core/engine/memory/Residency.h"
#include <thread>

namespace texelscope {
namespace {

bool loadsByPlanes(const ImageRequest& request) {
    constexpr std::int64_t large = 48 << 20;
    const ImageShape shape = request.shape();
    const Source& source = *request.node->source()->source;
    return shape.bytes() > large && shape.size.z >= 16 && !source.isSequential() &&
           LentSource::of(request.described()) == nullptr && !source.inMemory(request.subresource);
}

/// Waits while `isBusy` holds, and runs more urgent jobs meanwhile. Never returns early, not even if the task
/// is cancelled.
void waitServing(const Task& task, const std::function<bool()>& isBusy) {
    while (isBusy()) {
        std::this_thread::sleep_for(std::chrono::microseconds(50));
        failureOf([&] { task.yield(); });
    }
}

bool isThin(const ImageRequest& request, const Region& region) {
    return 8 * region.size().z <= request.shape().size.z;
}

}  // namespace

bool Residency::isDelayed(const ImageRequest& request, const Region& region) const {
    if (!request.node->isSource()) return false;
    const auto entry = std::ranges::find(m_entries, request, &Entry::request);
    const bool isRead =
        m_live.find(request) || (entry != m_entries.end() && entry->resident.image->isCurrent(region));
    return !isRead && !isThin(request, region) && loadsByPlanes(request);
}

void Residency::prepareToLoad(const ImageRequest& request, Image& image, const Task& task) {
    const Dataset& dataset = request.described();
    const std::shared_ptr<const Source>& source = dataset.source;
    if (dataset.layout.layers * dataset.layout.faces * dataset.layout.levels > 1)
        image.setMember({request.node->source()->source->version(), dataset.layout, request.subresource});
    // Decoding holds the source's lock, so nothing that might want the same lock may cut in.
    source->prepare(task.interruptedBy({}));
    if (HostBuffer texels = source->inMemory(request.subresource)) image.setHostCopy(std::move(texels));
}

bool Residency::takeLent(const ImageRequest& request, Image& image) {
    const LentSource* const source = LentSource::of(request.described());
    if (source == nullptr || source->array().device != m_backend->identity().device) return false;
    const LentTexels texels = source->array().texelsOf(request.subresource);
    MemoryBackend& memory = m_backend->memory();
    if (std::unique_ptr<Storage> own = memory.borrow(image.shape(), texels))
        image.useStorage(std::move(own));
    else
        memory.copyIn(texels, withEviction([&]() -> Storage& { return image.onDevice(); }));
    image.wrote(image.shape().region());
    return true;
}

void Residency::load(const ImageRequest& request, Image& image, const Region& region, const Task& task) {
    if (takeLent(request, image)) return;
    // A slice across a file touches all of it.
    Region wanted = image.shape().region();
    const bool byPlanes = isThin(request, region) && loadsByPlanes(request);
    if (byPlanes) std::tie(wanted.begin.z, wanted.end.z) = std::pair(region.begin.z, region.end.z);

    const TimelineSubject subject(image.owner());
    prepareToLoad(request, image, task);
    Storage& storage = withEviction([&]() -> Storage& { return image.onDevice(); });
    if (image.synchroniseDevice(task)) return;
    const Source& source = *request.described().source;
    task.forEach(byPlanes ? std::vector{wanted} : image.transferSlabs(), [&](const Region& slab) {
        if (image.isCurrent(slab)) return;
        m_backend->memory().upload(storage, slab, [&](const Region& part, WritableBytes out) {
            source.read(request.subresource, part, out);
        });
        image.wrote(slab);
    });
    image.wrote(wanted);
}

void Residency::loadAsync(const ImageRequest& request, const Task& task) {
    const Resident resident = find(request);
    Image& image = *resident.image;
    if (image.isCurrent(image.shape().region())) return;
    const TimelineSubject subject(image.owner());
    const std::shared_ptr<const Source> source = request.described().source;
    prepareToLoad(request, image, task);
    Storage& storage = image.onDevice();
    if (image.isCurrent(image.shape().region())) return;
    const HostBuffer texels = source->inMemory(request.subresource);
    const Region all = image.shape().region();
    const auto read = [&](const Region& region, WritableBytes out) {
        runAsync(task, [&] {
            if (texels)
                copyRegion(image.shape(), texels.bytes(), region, out);
            else
                source->read(request.subresource, region, out);
        });
    };
    const std::exception_ptr failure =
        failureOf([&] { m_backend->memory().uploadAsync(storage, all, read); });
    waitServing(task, [this] { return m_backend->memory().isUploadingAsync(); });
    if (failure) std::rethrow_exception(failure);
    image.wrote(image.shape().region());
}

bool Residency::prefetch(const ImageRequest& shown, std::span<const ImageRequest> wanted, const Task& task) {
    const std::uint64_t began = m_clock;
    for (Entry& entry : m_entries) {
        const auto goesInto = [&](const ImageRequest& image) {
            return image.node->uses(*entry.request.node->source()) &&
                   image.imageOf(entry.request.node) == entry.request;
        };
        if (goesInto(shown) || std::ranges::any_of(wanted, goesInto)) entry.lastUse = ++m_clock;
    }
    for (std::size_t made = 0; made < wanted.size();) {
        try {
            const std::vector<PlanStage> stages = planFor(wanted[made], wanted[made].shape().region());
            recycleOldFrames(stages, began);
            for (const PlanStage& stage : stages)
                if (stage.image.node->isSource()) loadAsync(stage.image, task);
            whole(wanted[made], task);
            ++made;
        } catch (const OutOfMemory&) {
            if (!evictOne(began)) return false;
        }
    }
    return true;
}

/// Freeing an array and making another takes as long as filling it. So where the budget does not allow one
/// more frame, each of its images takes the memory of the same image of the oldest.
void Residency::recycleOldFrames(std::span<const PlanStage> stages, std::uint64_t unusedSince) {
    std::int64_t bytes = 0;
    for (const PlanStage& stage : stages) bytes += stage.image.shape().bytes();
    // Padding makes an array a third larger.
    if (const PoolUsage device = m_ledger->usage(MemoryPool::Device);
        device.budget - device.current > 2 * bytes)
        return;
    for (const PlanStage& stage : stages) {
        const Resident resident = find(stage.image);
        const auto isSpared = [&](const Entry& entry) {
            return entry.request.node->key() != stage.image.node->key() || !entry.isIdle() ||
                   entry.lastUse > unusedSince || !entry.resident.image->isAllocated();
        };
        const auto oldest = std::ranges::min_element(
            m_entries, {}, [&](const Entry& entry) { return std::pair(isSpared(entry), entry.lastUse); });
        if (oldest != m_entries.end() && !isSpared(*oldest) &&
            resident.image->recycle(*oldest->resident.image))
            m_entries.erase(oldest);
    }
}

}  // namespace texelscope
