#include "core/engine/Provider.h"
#include "core/engine/DeviceContext.h"
#include "core/engine/streaming/Streamer.h"

namespace texelscope {

Resident Provider::whole(const ImageRequest& image, const Task& task, std::string_view doing) const {
    m_context->budget().require(image, doing);
    return m_context->residency().whole(image, task);
}

std::optional<Resident> Provider::hold(const ImageRequest& image, const Task& task,
                                       const std::optional<Region>& region) const {
    if (!m_context->budget().fits(image)) return std::nullopt;
    return m_context->residency().covering(image, region.value_or(image.shape().region()), task);
}

HostBuffer Provider::region(const ImageRequest& image, const Region& region, const Task& task) const {
    const std::optional<Resident> resident = hold(image, task, region);
    if (!resident) {
        constexpr std::int64_t worthKeeping = 1 << 16;
        return region.texels() < worthKeeping
                   ? Streamer(*m_context, task).read(image, region)
                   : m_context->regionCache().read(*m_context, image, region, task);
    }
    const HostBuffer texels(region.texels() * image.shape().texelBytes());
    m_context->backend().memory().download(resident->storage(), region, texels.bytes());
    return texels;
}

void Provider::forEachBrick(const ImageRequest& image, const Region& box, BrickIterator::Order order,
                            const Task& task, const BrickIterator::Visitor& visit) const {
    BrickIterator(*m_context, image, box, order).advance(*m_context, task, untilDone, visit);
}

std::optional<ProxyImage> Provider::preview(const ImageRequest& image, const Task& task,
                                            double milliseconds) const {
    if (m_context->budget().fits(image)) return std::nullopt;
    return m_context->proxies().of(*m_context, image, task, milliseconds);
}

bool Provider::prefetch(const ImageRequest& shown, std::span<const ImageRequest> wanted,
                        const Task& task) const {
    return m_context->budget().fits(shown) && m_context->residency().prefetch(shown, wanted, task);
}

bool Provider::isDelayed(const ImageRequest& image, const Region& region) const {
    return m_context->residency().isDelayed(image, region) && m_context->budget().fits(image);
}

double Provider::millisecondsOf(const ImageRequest& image) const {
    return m_context->residency().millisecondsOf(image);
}

}  // namespace texelscope
