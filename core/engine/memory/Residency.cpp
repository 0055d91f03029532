#include "core/engine/memory/Residency.h"

#include "core/base/Timeline.h"
#include "core/data/sources/Pieces.h"
#include "core/engine/live/LiveSource.h"

#include <fmt/core.h>

#include <set>
#include <thread>

namespace texelscope {
namespace {

std::string ownerOf(const ImageRequest& request) {
    std::string owner = request.dataset->name;
    if (!request.steps.empty()) owner += fmt::format(" › {}", request.steps.back().filter->title);
    return owner;
}

/// What stays the same while a stack's parameters are edited.
std::vector<std::string_view> filterNamesOf(const ImageRequest& request) {
    std::vector<std::string_view> names(request.steps.size());
    std::ranges::transform(request.steps, names.begin(), [](const Step& step) { return step.filter->name; });
    return names;
}

bool loadsByPlanes(const ImageRequest& request) {
    constexpr std::int64_t large = 48 << 20;
    const ImageShape shape = request.dataset->layout.imageAt(request.subresource.level);
    const Source& source = *request.dataset->source;
    return shape.bytes() > large && shape.size.z >= 16 && !source.isSequential() &&
           !source.inMemory(request.subresource);
}

/// More urgent jobs cut in meanwhile. It never leaves early, not even if the task is cancelled.
void waitServing(const Task& task, const std::function<bool()>& isBusy) {
    while (isBusy()) {
        std::this_thread::sleep_for(std::chrono::microseconds(50));
        failureOf([&] { task.yield(); });
    }
}

bool isThin(const ImageRequest& request, const Region& region) {
    return 8 * region.size().z <= request.dataset->layout.imageAt(request.subresource.level).size.z;
}

}  // namespace

Resident Residency::whole(const ImageRequest& request, const Task& task) {
    Resident resident = find(request);
    Image& image = *resident.image;
    if (image.isCurrent(image.shape().region())) return resident;
    if (request.steps.empty())
        loadSlabs(request, image, image.transferSlabs(), task);
    else
        computeWhole(request, image, task);
    image.wrote(image.shape().region());
    return resident;
}

Resident Residency::covering(const ImageRequest& request, const Region& region, const Task& task) {
    Resident resident = find(request);
    Image& image = *resident.image;
    if (image.isCurrent(region)) return resident;
    if (request.steps.empty() && isThin(request, region) && loadsByPlanes(request)) {
        const Index3& size = image.shape().size;
        loadSlabs(request, image, {{{0, 0, region.begin.z}, {size.x, size.y, region.end.z}}}, task);
        return resident;
    }
    // A slice across a file touches all of it, and a single slab is quicker than several parts.
    if (request.steps.empty() || 2 * region.texels() > image.shape().size.product())
        return whole(request, task);
    if (slabsFor(*m_backend, request.operation(), image.shape().region(), image.shape().channels).size() == 1)
        return whole(request, task);
    compute(request, region, image, task);
    return resident;
}

bool Residency::prefetch(const ImageRequest& shown, std::span<const ImageRequest> wanted, const Task& task) {
    const std::uint64_t began = m_clock;
    for (Entry& entry : m_entries)
        if (const auto isOfIt = [&](const ImageRequest& image) { return image.hasSameOrigin(entry.request); };
            isOfIt(shown) || std::ranges::any_of(wanted, isOfIt))
            entry.lastUse = ++m_clock;
    for (std::size_t made = 0; made < wanted.size();) {
        try {
            recycleOldFrames(wanted[made], began);
            loadAsync({wanted[made].dataset, wanted[made].subresource}, task);
            whole(wanted[made], task);
            ++made;
        } catch (const OutOfMemory&) {
            if (!evictOne(began)) return false;
        }
    }
    return true;
}

/// Freeing an array and making another takes as long as filling it. So where the budget has no room for one
/// more frame, each of its images takes the memory of the same image of the oldest.
void Residency::recycleOldFrames(const ImageRequest& request, std::uint64_t unusedSince) {
    std::vector<ImageRequest> stages{request};
    while (!stages.back().steps.empty()) stages.push_back(stages.back().input());
    std::int64_t bytes = 0;
    for (const ImageRequest& stage : stages) bytes += stage.shape().bytes();
    // Padding makes an array a third larger.
    if (const PoolUsage device = m_ledger->usage(MemoryPool::Device);
        device.budget - device.current > 2 * bytes)
        return;
    for (const ImageRequest& stage : stages) {
        const Resident resident = find(stage);
        const auto isSpared = [&](const Entry& entry) {
            return entry.request.dataset != stage.dataset || entry.request.steps != stage.steps ||
                   !entry.isIdle() || entry.lastUse > unusedSince || !entry.resident.image->isAllocated();
        };
        const auto oldest = std::ranges::min_element(
            m_entries, {}, [&](const Entry& entry) { return std::pair(isSpared(entry), entry.lastUse); });
        if (oldest != m_entries.end() && !isSpared(*oldest) &&
            resident.image->recycle(*oldest->resident.image))
            m_entries.erase(oldest);
    }
}

void Residency::loadAsync(const ImageRequest& request, const Task& task) {
    const Resident resident = find(request);
    Image& image = *resident.image;
    if (image.isCurrent(image.shape().region())) return;
    const TimelineSubject subject(ownerOf(request));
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
    const std::exception_ptr failure = failureOf([&] { m_backend->uploadAsync(storage, all, read); });
    waitServing(task, [this] { return m_backend->isUploadingAsync(); });
    if (failure) std::rethrow_exception(failure);
    image.wrote(image.shape().region());
}

bool Residency::isDelayed(const ImageRequest& request, const Region& region) const {
    const ImageRequest origin{request.dataset, request.subresource};
    const auto entry = std::ranges::find(m_entries, origin, &Entry::request);
    const bool isRead =
        m_live.find(origin) || (entry != m_entries.end() && entry->resident.image->isCurrent(region));
    return request.steps.empty() && !isRead && !isThin(request, region) && loadsByPlanes(request);
}

bool Residency::holds(const ImageRequest& request) const {
    return m_live.find(request) || std::ranges::find(m_entries, request, &Entry::request) != m_entries.end();
}

void Residency::forget(const std::function<bool(const ImageRequest&)>& unwanted) {
    std::erase_if(m_entries, [&](const Entry& entry) { return unwanted(entry.request); });
    std::erase_if(m_evicted, [&](const auto& entry) { return unwanted(entry.first); });
}

Resident Residency::find(const ImageRequest& request) {
    if (std::shared_ptr<Image> live = m_live.find(request)) return {std::move(live)};
    auto entry = std::ranges::find(m_entries, request, &Entry::request);
    if (entry == m_entries.end()) {
        request.described().layout.requireContains(request.subresource);
        const auto image = std::make_shared<Image>(*m_backend, m_ledger, request.shape(), ownerOf(request));
        recycleOtherVersions(request, *image);
        if (!request.steps.empty()) recycleEarlierEdits(request, *image);
        entry = m_entries.insert(m_entries.end(), {request, {image, request.described().rescale}});
    }
    std::erase_if(m_evicted, [&](const auto& evicted) { return evicted.first == request; });
    entry->lastUse = ++m_clock;
    return entry->resident;
}

/// What is made from a live item takes the place, and the memory, of the same from its last version.
void Residency::recycleOtherVersions(const ImageRequest& request, Image& image) {
    const LiveSource* const own = LiveSource::of(*request.dataset);
    if (own == nullptr) return;
    std::erase_if(m_entries, [&](const Entry& entry) {
        const LiveSource* const other = LiveSource::of(*entry.request.dataset);
        return other != nullptr && other->name() == own->name() && entry.isIdle() &&
               entry.request.subresource == request.subresource && entry.request.steps == request.steps &&
               image.recycle(*entry.resident.image);
    });
}

/// Dragging a slider asks for a new result at every move. Each takes the place, and the memory, of the last.
void Residency::recycleEarlierEdits(const ImageRequest& request, Image& image) {
    // What this reads, or an earlier edit of that, is left for it.
    std::set<std::vector<std::string_view>> ofInputs;
    for (ImageRequest input = request; !input.steps.empty();)
        ofInputs.insert(filterNamesOf(input = input.input()));
    std::erase_if(m_entries, [&](const Entry& entry) {
        const Steps& steps = entry.request.steps;
        const auto [theirs, ours] = std::ranges::mismatch(steps, request.steps);
        const bool branchesOff = theirs != steps.end() && ours != request.steps.end() &&
                                 !theirs->filter->isAuxiliary && !ours->filter->isAuxiliary;
        if (!entry.request.hasSameOrigin(request) || !branchesOff || !entry.isIdle() ||
            ofInputs.contains(filterNamesOf(entry.request)))
            return false;
        image.recycle(*entry.resident.image);
        return true;
    });
}

void Residency::prepareToLoad(const ImageRequest& request, Image& image, const Task& task) {
    const Dataset dataset = request.described();
    const std::shared_ptr<const Source>& source = dataset.source;
    if (dataset.layout.layers * dataset.layout.faces * dataset.layout.levels > 1)
        image.setMember({request.dataset->source->version(), dataset.layout, request.subresource});
    // Decoding holds the source's lock, so nothing that might want the same lock may cut in.
    source->prepare(task.interruptedBy({}));
    if (HostBuffer texels = source->inMemory(request.subresource)) image.setHostCopy(std::move(texels));
}

void Residency::loadSlabs(const ImageRequest& request, Image& image, const std::vector<Region>& slabs,
                          const Task& task) {
    const TimelineSubject subject(ownerOf(request));
    prepareToLoad(request, image, task);
    Storage& storage = withEviction([&]() -> Storage& { return image.onDevice(); });
    if (image.synchroniseDevice(task)) return;
    const std::shared_ptr<const Source> source = request.described().source;
    task.forEach(slabs, [&](const Region& slab) {
        if (image.isCurrent(slab)) return;
        m_backend->upload(storage, slab, [&](const Region& region, WritableBytes out) {
            source->read(request.subresource, region, out);
        });
        image.wrote(slab);
    });
}

void Residency::computeWhole(const ImageRequest& request, Image& image, const Task& task) {
    if (withEviction([&] { return image.synchroniseDevice(task); })) return;
    const Resident input = whole(request.input(), task);
    compute(request, image.shape().region(), image, task);
    if (request.steps.back().preparation()) image.milliseconds += input.image->milliseconds;
}

void Residency::compute(const ImageRequest& request, const Region& region, Image& image, const Task& task) {
    const Operation operation = request.operation();
    const ImageRequest from = request.input();
    const Resident input = covering(from, reachOf(operation, region, from.shape().size), task);
    std::optional<Resident> other;
    if (const std::optional<ImageRequest> second = request.otherInput())
        other = covering(*second, region, task);

    const bool isWhole = region == image.shape().region();
    task.forEach(slabsFor(*m_backend, operation, region, image.shape().channels), [&](const Region& slab) {
        if (image.isCurrent(slab)) return;
        const TimelineSubject subject(ownerOf(request));
        const double milliseconds = withEviction([&] {
            return m_backend->apply(operation,
                                    {input.operand(), other ? std::optional(other->operand()) : std::nullopt,
                                     slab, &image.onDevice(), task});
        });
        if (isWhole) image.milliseconds += milliseconds;
        image.wrote(slab);
    });
    image.wrote(region);
}

std::vector<Allocation> Residency::evicted() const {
    std::vector<Allocation> all;
    for (const auto& entry : m_evicted) all.push_back(entry.second);
    return all;
}

void Residency::shrinkToBudget(MemoryPool pool) {
    for (bool evicts = true; evicts && m_ledger->usage(pool).current > m_ledger->usage(pool).budget;)
        evicts = evictOne(m_clock);
}

void Residency::evictAllIdle() {
    while (evictOne(m_clock)) {
    }
}

bool Residency::evictOne(std::uint64_t unusedSince) {
    const auto isSpared = [&](const Entry& entry) { return !entry.isIdle() || entry.lastUse > unusedSince; };
    // What is left only on the host goes last, since it is usually the device that is full.
    const auto oldest = std::ranges::min_element(m_entries, {}, [&](const Entry& entry) {
        return std::tuple(isSpared(entry), !entry.resident.image->isAllocated(), entry.lastUse);
    });
    if (oldest == m_entries.end() || isSpared(*oldest)) return m_live.evictOne();
    constexpr std::size_t remembered = 1024;
    if (const Image& image = *oldest->resident.image; image.isAllocated())
        m_evicted.push_front({oldest->request, {.owner = image.owner(), .bytes = image.shape().bytes()}});
    if (m_evicted.size() > remembered) m_evicted.pop_back();
    if (!oldest->resident.image->retreatToHost()) m_entries.erase(oldest);
    return true;
}

}  // namespace texelscope
