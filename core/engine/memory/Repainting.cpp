#include "core/base/Timeline.h"
#include "core/engine/memory/Residency.h"
#include "core/engine/paint/PaintedSource.h"

namespace texelscope {

/// A stroke makes a new version of a source. Its image takes the memory of an idle version, and only the
/// boxes in which the two differ are uploaded. A version that an interrupted job still reads is copied
/// instead.
bool Residency::takeOverPainted(const ImageRequest& request, Image& image) {
    if (!request.node->isSource()) return false;
    const Dataset& dataset = *request.node->source();
    const auto isOtherVersion = [&](const Entry& entry) {
        const Node& node = *entry.request.node;
        return node.isSource() && node.lineage() == request.node->lineage() &&
               entry.request.subresource == request.subresource && entry.request.shape() == request.shape() &&
               (PaintedSource::of(dataset) != nullptr || PaintedSource::of(*node.source()) != nullptr) &&
               entry.resident.image->isCurrent(request.shape().region());
    };
    const auto best = std::ranges::max_element(m_entries, {}, [&](const Entry& entry) {
        return std::tuple(isOtherVersion(entry), entry.isIdle(), entry.lastUse);
    });
    if (best == m_entries.end() || !isOtherVersion(*best)) return false;

    const TimelineSubject subject(image.owner());
    const bool isIdle = best->isIdle();
    const Resident old = best->resident;
    const std::vector<Region> changed = paintingOn(dataset).differencesFrom(
        paintingOn(*best->request.node->source()), request.subresource.frame);
    MemoryBackend& memory = m_backend->memory();
    if (isIdle && image.recycle(*old.image))
        m_entries.erase(best);
    else
        memory.copy(old.storage(), withEviction([&]() -> Storage& { return image.onDevice(); }));
    for (const Region& box : changed)
        memory.upload(image.onDevice(), box, [&](const Region& part, WritableBytes out) {
            dataset.source->read(request.subresource, part, out);
        });
    image.wrote(image.shape().region());
    return true;
}

}  // namespace texelscope
