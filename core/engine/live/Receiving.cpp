#include "core/engine/live/Receiving.h"

#include "core/base/Timeline.h"
#include "core/engine/live/LiveSource.h"

namespace texelscope {
namespace {

/// The most images that are taken by IPC. Each takes an allocation of its own, so a larger batch is better
/// off on the host.
constexpr std::size_t mostImagesByIpc = 1024;

/// One image of the array, and what it replaces or changes.
struct Arrival {
    Subresource from;
    std::size_t index = 0;
    std::shared_ptr<LiveImage> old;
    std::shared_ptr<Image> destination;
};

std::vector<Arrival> arrivalsOf(const LiveArrayPlan& plan, const Dataset* old) {
    std::vector<Arrival> arrivals;
    for (const Subresource& from : plan.array.layout().subresources()) {
        const Subresource to{.frame = plan.first.frame + from.frame, .layer = plan.first.layer + from.layer};
        arrivals.push_back(
            {from, static_cast<std::size_t>((to.frame * plan.result.layout.layers) + to.layer),
             old != nullptr && old->layout.contains(to) ? LiveSource::of(*old)->imageAt(to) : nullptr});
    }
    return arrivals;
}

}  // namespace

std::optional<Dataset> receive(const LiveArray& incoming, const LiveArrayPlan& plan, const Dataset* old,
                               Engine& engine, DeviceContext& context) {
    Dataset result = plan.result;
    const ImageShape& shape = result.layout.image;
    std::vector<Arrival> arrivals = arrivalsOf(plan, old);
    const bool staysOnHost =
        !incoming.at && (arrivals.size() > (incoming.onDevice ? mostImagesByIpc : 1) ||
                         !context.budget().fits({std::make_shared<const Dataset>(result)}));
    std::unique_ptr<ForeignMemory> foreign;
    if (incoming.onDevice) {
        if (!staysOnHost) foreign = context.backend().memory().openForeign(incoming.onDevice->handle);
        if (!foreign) return std::nullopt;
        requireInside(incoming, foreign->size());
    }
    const std::shared_ptr<const Source> sent =
        foreign ? nullptr : plan.array.source(bytesInMemory(incoming.onHost));

    // All the memory is found first, so that running out of it leaves the item as it was.
    LiveStore& store = context.residency().live();
    const TimelineSubject subject(result.name);
    for (Arrival& arrival : arrivals)
        if (!staysOnHost)
            arrival.destination = incoming.at ? store.imageToChange(*arrival.old, shape, result.name)
                                              : store.imageToReplace(arrival.old.get(), shape, result.name);

    LiveSource::Images images = old != nullptr ? LiveSource::of(*old)->images() : LiveSource::Images();
    images.resize(result.layout.frames * result.layout.layers);
    for (const Arrival& arrival : arrivals) {
        std::shared_ptr<LiveImage>& image = images.at(arrival.index);
        if (staysOnHost) {
            image = std::make_shared<LiveImage>(engine, shape);
            image->setHostCopy(sent, arrival.from);
            continue;
        }
        if (foreign)
            foreign->copy(plan.stridedOf(incoming, arrival.from), arrival.destination->onDevice(),
                          plan.region);
        else
            context.backend().memory().upload(arrival.destination->onDevice(), plan.region,
                                              [&](const Region& part, WritableBytes out) {
                                                  sent->read(arrival.from, part.within(plan.region), out);
                                              });
        image = store.keep(arrival.destination, arrival.old, engine);
    }
    result.source = std::make_shared<LiveSource>(result.name, std::move(images), result.layout.layers);
    return result;
}

}  // namespace texelscope
