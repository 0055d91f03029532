#include "core/engine/memory/Image.h"

#include "core/base/Timeline.h"
#include "core/data/sources/Source.h"
#include "core/kernels/drawing/Macrocells.h"

namespace texelscope {

Image::Image(Backend& backend, std::shared_ptr<Ledger> ledger, const ImageShape& shape, std::string owner)
    : m_backend(&backend), m_ledger(std::move(ledger)), m_shape(shape), m_owner(std::move(owner)) {}

Storage& Image::onDevice() {
    if (!m_device && m_host) {
        m_device = m_backend->memory().adopt(m_shape, m_host, m_owner);
        if (m_device) wrote(m_shape.region());
    }
    if (!m_device && m_member) m_device = m_backend->memory().allocateMember(*m_member, m_owner);
    if (!m_device) m_device = m_backend->memory().allocate(m_shape, m_owner);
    return *m_device;
}

bool Image::isCurrent(const Region& region) const {
    return std::ranges::any_of(m_currentOnDevice,
                               [&](const Region& current) { return current.contains(region); });
}

void Image::wrote(const Region& region) {
    std::erase_if(m_currentOnDevice, [&](const Region& current) { return region.contains(current); });
    m_currentOnDevice.push_back(region);
}

void Image::wroteAnew() {
    wrote(m_shape.region());
    m_host = {};
    for (auto& [channel, macrocells] : std::exchange(m_macrocells, {}))
        m_spareMacrocells[channel] = std::move(macrocells);
}

std::vector<Region> Image::transferSlabs() const {
    constexpr std::int64_t slabBytes = 32 << 20;
    return splitIntoSlabs(m_shape.region(), slabBytes / m_shape.texelBytes());
}

bool Image::synchroniseDevice(const Task& task) {
    if (!m_host) return false;
    Storage& device = onDevice();
    task.forEach(transferSlabs(), [&](const Region& slab) {
        if (isCurrent(slab)) return;
        m_backend->memory().upload(device, slab, [&](const Region& region, WritableBytes out) {
            copyRegion(m_shape, m_host.bytes(), region, out);
        });
        wrote(slab);
    });
    wrote(m_shape.region());
    return true;
}

HostBuffer Image::onHost(const Task& task) {
    if (!m_host) m_host = m_device->hostTexels();
    if (m_host) return m_host;
    const TimelineSubject subject(m_owner);
    const HostBuffer texels(m_shape.bytes(), m_ledger->book({m_owner, MemoryKind::Host, m_shape.bytes()}));
    task.forEach(transferSlabs(), [&](const Region& slab) {
        m_backend->memory().download(
            *m_device, slab,
            texels.bytes().subspan(m_shape.region().offsetOf(slab.begin) * m_shape.texelBytes(),
                                   slab.texels() * m_shape.texelBytes()));
    });
    m_host = texels;
    return m_host;
}

const Storage& Image::cached(int key, const ImageShape& shape, const std::function<void(Storage&)>& fill) {
    if (!m_macrocells.contains(key)) {
        const TimelineSubject subject(m_owner);
        std::unique_ptr<Storage> found = std::move(m_spareMacrocells[key]);
        if (!found) found = m_backend->memory().allocate(shape, "3D view's index");
        fill(*found);
        m_macrocells.try_emplace(key, std::move(found));
    }
    return *m_macrocells[key];
}

const Storage& Image::macrocells(int channel, const Rescale& rescale, const Task& task) {
    return cached(channel, {macrocellCountsFor(m_shape.size), 2, ScalarType::Float32}, [&](Storage& found) {
        m_backend->drawing().findExtremes({m_device.get(), rescale}, channel, found, task);
    });
}

const Storage& Image::edges(int channel, const Rescale& rescale, const Task& task) {
    const Storage& extremes = macrocells(channel, rescale, task);
    return cached(
        -1 - channel, {edgeBlockCountsFor(m_shape.size), 1, ScalarType::UInt8}, [&](Storage& found) {
            m_backend->drawing().findEdges({m_device.get(), rescale}, channel, extremes, found, task);
        });
}

bool Image::retreatToHost() {
    if (!m_host || !m_device || m_device->hostTexels()) return false;
    m_device.reset();
    m_macrocells.clear();
    m_spareMacrocells.clear();
    m_currentOnDevice.clear();
    return true;
}

bool Image::recycle(Image& old) {
    const bool lentOut = old.m_host && old.m_device && old.m_device->hostTexels();
    if (m_device || lentOut || old.m_shape != m_shape || old.m_member || !old.m_device) return false;
    m_device = std::move(old.m_device);
    for (const Booking& booking : m_device->bookings()) m_ledger->rename(booking, m_owner);
    m_spareMacrocells = std::exchange(old.m_macrocells, {});
    old.m_currentOnDevice.clear();
    return true;
}

}  // namespace texelscope
