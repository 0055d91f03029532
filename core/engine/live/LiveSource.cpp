#include "core/engine/live/LiveSource.h"

#include "core/engine/Engine.h"

#include <fmt/format.h>

namespace texelscope {

LiveImage::~LiveImage() {
    m_engine->post(
        {Priority::View, "sweep", true},
        [](DeviceContext& context, const Task&) { context.residency().live().sweep(); },
        [](const std::exception_ptr&) {});
}

LiveImage::HostCopy LiveImage::hostCopy() const {
    const std::scoped_lock lock(m_mutex);
    return m_host;
}

void LiveImage::setHostCopy(std::shared_ptr<const Source> source, const Subresource& place) {
    const std::scoped_lock lock(m_mutex);
    m_host = {std::move(source), place};
}

HostBuffer LiveImage::inMemory() const {
    const auto [source, place] = hostCopy();
    return source ? source->inMemory(place) : HostBuffer();
}

void LiveImage::read(const Region& region, WritableBytes out) const {
    // Whoever reads more than a texel reads the rest too, and must not get it from a later live array.
    const auto ask = [&](DeviceContext& context, const Task&) {
        LiveStore& store = context.residency().live();
        if (region.texels() == 1 && store.download(*this, region, out)) return true;
        store.copyToHost(*this);
        return false;
    };
    if (!isOnHost() && !isLost() && m_engine->call(ask, {}, Priority::View)) return;
    const auto [source, place] = hostCopy();
    if (!source) throw BadData("it was only on the GPU, and is lost. Show it again.");
    source->read(place, region, out);
}

bool LiveSource::isLost() const {
    return std::ranges::any_of(m_images, &LiveImage::isLost);
}

void LiveSource::read(const Subresource& subresource, const Region& region, WritableBytes out) const {
    namingFile(m_name, [&] { imageAt(subresource)->read(region, out); });
}

std::vector<const LiveSource*> liveSourcesOf(const ImageRequest& request) {
    std::vector<const LiveSource*> sources;
    for (const std::shared_ptr<const Dataset>& dataset : request.node->sources())
        sources.push_back(LiveSource::of(*dataset));
    std::erase(sources, nullptr);
    return sources;
}

}  // namespace texelscope
