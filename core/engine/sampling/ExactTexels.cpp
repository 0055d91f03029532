#include "core/engine/sampling/ExactTexels.h"

#include "core/engine/streaming/Streamer.h"

#include <map>

namespace texelscope {
namespace {

Region boundsOf(std::span<const Int3> texels) {
    Region bounds = Region::texel(texels.front().as<std::int64_t>());
    for (const Int3& texel : texels)
        for (int axis = 0; axis < 3; ++axis) {
            bounds.begin[axis] = std::min<std::int64_t>(bounds.begin[axis], texel[axis]);
            bounds.end[axis] = std::max<std::int64_t>(bounds.end[axis], texel[axis] + 1);
        }
    return bounds;
}

/// Texels that lie close together are read together.
void gatherStreaming(DeviceContext& context, const ImageRequest& request, int channel,
                     std::span<const Int3> texels, std::map<std::array<int, 3>, Number>& found,
                     const Task& task) {
    constexpr std::int64_t mostWaste = 256;
    const ImageShape shape = request.shape();
    const Region bounds = boundsOf(texels);
    if (bounds.texels() > mostWaste * std::ssize(texels) ||
        (texels.size() > 1 && bounds.texels() > 1 &&
         bounds.texels() * shape.texelBytes() > context.budget().brickBytes())) {
        const int axis = std::ranges::max({2, 1, 0}, {}, [&](int each) { return bounds.size()[each]; });
        std::vector<Int3> sorted(texels.begin(), texels.end());
        const auto back = std::ranges::partition(sorted, [&](const Int3& texel) {
            return texel[axis] < bounds.begin[axis] + (bounds.size()[axis] / 2);
        });
        gatherStreaming(context, request, channel, {sorted.begin(), back.begin()}, found, task);
        gatherStreaming(context, request, channel, back, found, task);
        return;
    }
    const HostBuffer stored = context.provider().region(request, bounds, task);
    for (const Int3& texel : texels)
        found[{texel.x, texel.y, texel.z}] = loadNumber(
            shape.type,
            stored.data() + (((bounds.offsetOf(texel.as<std::int64_t>()) * shape.channels) + channel) *
                             bytesOf(shape.type)));
}

}  // namespace

std::vector<Number> valuesAt(DeviceContext& context, const ImageRequest& request, int channel,
                             std::span<const Int3> texels, const Task& task) {
    if (texels.empty()) return {};
    const Region bounds = boundsOf(texels);
    const Dataset& dataset = request.described();
    dataset.layout.requireContains(bounds, request.subresource.level);
    std::vector<Number> numbers;
    if (const std::optional<Resident> resident = context.provider().hold(request, task, bounds)) {
        numbers = context.backend().reductions().gather(resident->storage(), channel, texels);
    } else {
        std::map<std::array<int, 3>, Number> found;
        gatherStreaming(context, request, channel, texels, found, task);
        for (const Int3& texel : texels) numbers.push_back(found.at({texel.x, texel.y, texel.z}));
    }
    for (Number& number : numbers) number = dataset.valueOf(number);
    return numbers;
}

}  // namespace texelscope
