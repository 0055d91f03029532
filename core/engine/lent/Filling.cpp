#include "core/engine/lent/Filling.h"

#include "core/backend/StridedCopy.h"
#include "core/base/HostBudget.h"
#include "core/engine/streaming/Streamer.h"

namespace texelscope {
namespace {

/// Computes an image that is beyond the host's budget slab by slab.
void stream(const LentTexels& target, const ImageRequest& image, DeviceContext& context, const Task& task) {
    ImageShape box = image.shape();
    task.forEach(splitIntoSlabs(box.region(), hostBudget() / 8 / box.texelBytes()), [&](const Region& slab) {
        const HostBuffer texels = Streamer(context, task.quietly()).read(image, slab);
        box.size = slab.size();
        copyOnHost(box, LentTexels::dense(texels.data(), box), target.from(slab.begin));
    });
}

}  // namespace

void fill(const LentArray& target, const SharedNode& node, DeviceContext& context, const Task& task) {
    const Layout& layout = node->layout();
    MemoryBackend& memory = context.backend().memory();
    Residency& residency = context.residency();
    for (const Subresource& place : layout.subresources()) {
        task.throwIfCancelled();
        const ImageRequest image(node, place);
        const LentTexels texels = target.texelsOf(place);
        if (!target.device && !context.budget().fits(image)) {
            stream(texels, image, context, task);
        } else if (std::unique_ptr<Storage> own =
                       node->isSource() ? nullptr : memory.borrow(image.shape(), texels)) {
            residency.computeInto(image, std::move(own), task);
        } else {
            memory.copyOut(residency.whole(image, task).storage(), texels);
        }
        // What other images read too, such as a mean over time, stays.
        residency.forget([&](const ImageRequest& held) {
            return held.node->layout().frames == layout.frames && held.node->layout().layers == layout.layers;
        });
    }
}

}  // namespace texelscope
