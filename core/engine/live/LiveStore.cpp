#include "core/engine/live/LiveStore.h"

#include "core/engine/graph/Plan.h"
#include "core/engine/live/LiveSource.h"
#include "core/io/arrays/StoredArray.h"

namespace texelscope {

std::shared_ptr<Image> LiveStore::imageOf(const LiveImage* live) const {
    const auto kept = m_kept.find(live);
    return kept == m_kept.end() ? nullptr : kept->second.image;
}

std::shared_ptr<Image> LiveStore::find(const ImageRequest& request) const {
    const LiveSource* const source = LiveSource::of(*request.node->source());
    if (source == nullptr || !request.node->isSource()) return nullptr;
    request.node->layout().requireContains(request.subresource);
    return imageOf(source->imageAt(request.subresource).get());
}

std::shared_ptr<Image> LiveStore::imageToReplace(const LiveImage* old, const ImageShape& shape,
                                                 const std::string& owner) {
    if (const auto kept = m_kept.find(old); kept != m_kept.end()) {
        const std::shared_ptr<Image>& own = kept->second.image;
        const bool isHostCopy = kept->first->isOnHost() && own->onDevice().hostBytes() != nullptr;
        if (own.use_count() == 1 && own->shape() == shape && !isHostCopy) return own;
    }
    auto image = std::make_shared<Image>(*m_backend, m_ledger, shape, owner);
    image->onDevice();
    return image;
}

std::shared_ptr<Image> LiveStore::imageToChange(const LiveImage& old, const ImageShape& shape,
                                                const std::string& owner) {
    std::shared_ptr<Image> image = imageToReplace(&old, shape, owner);
    if (image == imageOf(&old)) return image;
    copyToHost(old);
    for (const Region& slab : image->transferSlabs())
        m_backend->memory().upload(image->onDevice(), slab, std::bind_front(&LiveImage::read, &old));
    return image;
}

std::shared_ptr<LiveImage> LiveStore::keep(std::shared_ptr<Image> image,
                                           const std::shared_ptr<LiveImage>& old, Engine& engine) {
    image->wroteAnew();
    const bool isInPlace = image == imageOf(old.get());
    if (isInPlace) m_kept.erase(old.get());
    std::shared_ptr<LiveImage> live =
        isInPlace && !old->isOnHost() ? old : std::make_shared<LiveImage>(engine, image->shape());
    m_kept[live.get()] = {live, std::move(image), ++m_clock};
    return live;
}

bool LiveStore::download(const LiveImage& live, const Region& region, WritableBytes out) {
    const std::shared_ptr<Image> image = imageOf(&live);
    if (image) m_backend->memory().download(image->onDevice(), region, out);
    return image != nullptr;
}

void LiveStore::copyToHost(const LiveImage& live) {
    const std::shared_ptr<Image> image = imageOf(&live);
    if (!image || live.isOnHost()) return;
    // A separate task keeps a new live array from interrupting the copy.
    m_kept.at(&live).live.lock()->setHostCopy(
        StoredArray::of(image->shape()).source(bytesInMemory(image->onHost({}))));
}

void LiveStore::copyToHost(const ImageRequest& request) {
    if (liveSourcesOf(request).empty()) return;
    for (const PlanStage& stage : planFor(request, request.shape().region())) {
        const Node& node = *stage.image.node;
        if (const LiveSource* const source = LiveSource::of(*node.source());
            source != nullptr && node.isSource())
            copyToHost(*source->imageAt(stage.image.subresource));
        for (std::int64_t frame = 0; node.footprintKind() == Footprint::Kind::Frames &&
                                     frame < node.inputs().front()->layout().frames;
             ++frame)
            copyToHost(frameOfInput(stage.image, frame));
    }
}

void LiveStore::moveToHost(const LiveSource& source) {
    for (const std::shared_ptr<LiveImage>& live : source.images()) {
        copyToHost(*live);
        m_kept.erase(live.get());
    }
}

bool LiveStore::evictOne() {
    const auto isSpared = [](const Kept& kept) {
        return kept.image.use_count() > 1 || kept.image->onDevice().hostBytes() != nullptr;
    };
    const auto oldest = std::ranges::min_element(m_kept, {}, [&](const auto& entry) {
        return std::pair(isSpared(entry.second), entry.second.written);
    });
    if (oldest == m_kept.end() || isSpared(oldest->second)) return false;
    try {
        if (const std::shared_ptr<LiveImage> live = oldest->second.live.lock()) copyToHost(*live);
    } catch (const OutOfMemory&) {
        return false;
    }
    m_kept.erase(oldest);
    return true;
}

void LiveStore::leaveBackend() {
    for (const auto& entry : m_kept)
        if (const std::shared_ptr<LiveImage> live = entry.second.live.lock();
            live && failureOf([&] { copyToHost(*live); }))
            live->markLost();
}

void LiveStore::sweep() {
    std::erase_if(m_kept, [](const auto& entry) { return entry.second.live.expired(); });
}

}  // namespace texelscope
