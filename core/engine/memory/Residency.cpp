#include "core/engine/memory/Residency.h"

namespace texelscope {

Resident Residency::whole(const ImageRequest& request, const Task& task) {
    return covering(request, request.shape().region(), task);
}

Resident Residency::covering(const ImageRequest& request, const Region& region, const Task& task) {
    Resident resident = find(request);
    if (resident.image->isCurrent(region)) return resident;
    if (request.node->isSource())
        load(request, *resident.image, region, task);
    else
        compute(request, region, task);
    return resident;
}

void Residency::computeInto(const ImageRequest& request, std::unique_ptr<Storage> storage, const Task& task) {
    forget([&](const ImageRequest& held) { return held == request; });
    find(request).image->useStorage(std::move(storage));
    whole(request, task);
}

bool Residency::holds(const ImageRequest& request) const {
    return m_live.find(request) || std::ranges::find(m_entries, request, &Entry::request) != m_entries.end();
}

void Residency::forget(const std::function<bool(const ImageRequest&)>& unwanted) {
    std::erase_if(m_entries, [&](const Entry& entry) { return unwanted(entry.request); });
    std::erase_if(m_evicted, [&](const auto& entry) { return unwanted(entry.first); });
}

Residency::Entry* Residency::entryOf(const ImageRequest& request) {
    const auto entry = std::ranges::find(m_entries, request, &Entry::request);
    return entry != m_entries.end() ? &*entry : nullptr;
}

Resident Residency::find(const ImageRequest& request) {
    if (std::shared_ptr<Image> live = m_live.find(request)) return {std::move(live)};
    Entry* entry = entryOf(request);
    if (entry == nullptr) {
        request.node->layout().requireContains(request.subresource);
        const auto image =
            std::make_shared<Image>(*m_backend, m_ledger, request.shape(), request.node->label());
        // A version of a live item that has come through the host takes the memory of the last.
        if (!takeOverPainted(request, *image))
            std::erase_if(m_entries, [&](const Entry& old) {
                return request.node->isSource() && old.request.node->lineage() == request.node->lineage() &&
                       old.request.subresource == request.subresource && old.isIdle() &&
                       image->recycle(*old.resident.image);
            });
        entry = &m_entries.emplace_back(Entry{request, {image, request.described().rescale}});
    }
    std::erase_if(m_evicted, [&](const auto& evicted) { return evicted.first == request; });
    entry->lastUse = ++m_clock;
    entry->isSpent = false;
    return entry->resident;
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
    if (m_backend->objects().releaseScratch()) return true;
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
