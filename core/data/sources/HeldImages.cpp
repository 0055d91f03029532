#include "core/data/sources/HeldImages.h"
#include "core/base/HostBudget.h"
#include "core/data/sources/Pieces.h"

namespace texelscope {

void HeldImages::read(const Subresource& subresource, const Region& region, WritableBytes out) const {
    if (const auto held = m_images.find(subresource); held != m_images.end())
        copyRegion(m_layout.imageAt(subresource.level), held->second.bytes(), region, out);
    else
        m_rest->read(subresource, region, out);
}

HostBuffer wholeImageOf(const Dataset& dataset, const Subresource& image, const Task& task) {
    const ImageShape shape = dataset.layout.imageAt(image.level);
    const HostBuffer whole(shape.bytes());
    readPieces(dataset, slabsOf(dataset, {image}), task, [&](const Piece& piece, const HostBuffer& texels) {
        copyOverlap(piece.region, texels.bytes(), shape.region(), whole.bytes());
        return true;
    });
    return whole;
}

Dataset heldInMemory(Dataset dataset, const Task& task) {
    requireHostMemory(2 * dataset.layout.checkedBytes(), "it has to be in memory as a whole");
    dataset.source->prepare(task);
    HeldImages::Images images;
    task.forEach(dataset.layout.subresources(), [&](const Subresource& image) {
        images[image] = wholeImageOf(dataset, image, task.quietly());
    });
    dataset.source = std::make_shared<HeldImages>(dataset.layout, std::move(images));
    return dataset;
}

}  // namespace texelscope
