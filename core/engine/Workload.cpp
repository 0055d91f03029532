#include "core/engine/Workload.h"

namespace texelscope {
namespace {

double scalarsOf(const Layout& layout) {
    return static_cast<double>(layout.checkedBytes()) / bytesOf(layout.image.type);
}

}  // namespace

Workload Workload::of(const SharedNode& node) {
    Workload total;
    for (const SharedNode& own : topologicalOrder(node)) {
        if (own->isSource() || own == node) total = total + ofPass(own->description(), 0);
        if (own->isSource()) continue;
        const Footprint::Kind kind = own->footprintKind();
        const bool readsMore = kind >= Footprint::Kind::Axis;
        total.coreSeconds += 1e-9 * hostNanosecondsOf(own->operation({})) *
                             scalarsOf((readsMore ? own->inputs().front() : own)->layout());
    }
    return total;
}

Workload Workload::ofPass(const Dataset& dataset, double nanoseconds) {
    return {1e-9 * nanoseconds * scalarsOf(dataset.layout),
            static_cast<double>(dataset.layout.checkedBytes())};
}

bool Workload::paysOnGpu(int cores) const {
    // Creating and destroying a CUDA context takes about this long, whatever the GPU.
    constexpr double startSeconds = 0.3;
    constexpr double bytesPerSecond = 20e9;
    return coreSeconds / cores > startSeconds + (bytes / bytesPerSecond);
}

}  // namespace texelscope
