#include "core/engine/analysis/NonFinite.h"

#include "core/engine/streaming/BrickIterator.h"

namespace texelscope {
namespace {

std::optional<int> nonFiniteChannel(Backend& backend, const Storage& image, const Region& region) {
    for (int channel = 0; channel < image.shape().channels && !region.empty(); ++channel)
        if (std::visit([](const auto& moments) { return moments.nan + moments.infinite > 0; },
                       backend.reductions().moments(image, channel, {region})))
            return channel;
    return std::nullopt;
}

/// Halves a region until one texel is left, counting with the statistics' own kernel.
std::optional<TexelPlace> firstNonFiniteIn(DeviceContext& context, const ImageRequest& request,
                                           const Region& region, const Task& task) {
    if (region.empty()) return std::nullopt;
    std::optional<TexelPlace> found;
    const auto search = [&](const Storage& storage, const Index3& corner, Region rest) {
        const auto channelIn = [&](const Region& part) {
            return nonFiniteChannel(context.backend(), storage, part.shifted(Index3() - corner));
        };
        if (!channelIn(rest)) return true;
        for (int axis = 2; axis >= 0; --axis)
            while (rest.size()[axis] > 1) {
                Region front = rest;
                front.end[axis] = rest.begin[axis] + (rest.size()[axis] / 2);
                (channelIn(front) ? rest.end : rest.begin)[axis] = front.end[axis];
            }
        found = {request.subresource, rest.begin, channelIn(rest).value()};
        return false;
    };
    context.provider().forEachBrick(request, region, BrickIterator::Order::Storage, task, search);
    return found;
}

}  // namespace

std::optional<TexelPlace> nextNonFinite(DeviceContext& context, const ImageRequest& request,
                                        const Index3& after, const Task& task) {
    if (!isFloat(request.shape().type)) return std::nullopt;
    const Index3 size = request.shape().size;
    const std::array<Region, 3> later{{{after + Index3{1, 0, 0}, {size.x, after.y + 1, after.z + 1}},
                                       {{0, after.y + 1, after.z}, {size.x, size.y, after.z + 1}},
                                       {{0, 0, after.z + 1}, size}}};
    for (const Region& region : later)
        if (const auto found = firstNonFiniteIn(context, request, region, task)) return found;

    std::vector<Subresource> images = request.described().layout.subresources();
    std::ranges::rotate(images, std::ranges::find(images, request.subresource) + 1);
    for (std::size_t index = 0; index < images.size(); ++index) {
        task.checkpoint(index, images.size());
        const ImageRequest image{request.node, images[index]};
        if (const auto found = firstNonFiniteIn(context, image, image.shape().region(), task)) return found;
    }
    return std::nullopt;
}

}  // namespace texelscope
