#include "core/cuda/objects/ScratchPool.h"
#include "core/base/Errors.h"
#include <algorithm>

namespace texelscope::cuda {
namespace {

std::int64_t sizeOf(const DeviceBuffer& buffer) {
    return buffer.view().size();
}

}  // namespace

std::shared_ptr<void> ScratchPool::take(std::int64_t bytes) {
    // Some room to spare lets the buffer serve again while a slider changes the mask.
    const std::int64_t roomy = bytes + std::min<std::int64_t>(bytes / 4, 8 << 20);
    const auto lent = std::make_shared<std::list<DeviceBuffer>>();
    m_idle.sort(
        [](const DeviceBuffer& one, const DeviceBuffer& other) { return sizeOf(one) < sizeOf(other); });
    if (const auto fitting = std::ranges::lower_bound(m_idle, bytes, {}, sizeOf);
        fitting != m_idle.end() && sizeOf(*fitting) <= roomy + (16 << 20) && sizeOf(*fitting) <= 2 * roomy) {
        lent->splice(lent->end(), m_idle, fitting);
    } else {
        DeviceBuffer& buffer = lent->emplace_back(*m_stream, "Objects");
        try {
            buffer.resize(roomy);
        } catch (const OutOfMemory&) {
            trim(0);
            buffer.resize(bytes);
        }
    }
    return {lent->front().view().as().data(), [this, lent](void*) { m_idle.splice(m_idle.end(), *lent); }};
}

bool ScratchPool::trim(std::int64_t bytes) {
    m_idle.sort(
        [](const DeviceBuffer& one, const DeviceBuffer& other) { return sizeOf(one) < sizeOf(other); });
    return m_idle.remove_if([&](const DeviceBuffer& buffer) { return (bytes -= sizeOf(buffer)) < 0; }) > 0;
}

}  // namespace texelscope::cuda
