#include "core/engine/Sampling.h"

namespace texelscope {
namespace {

/// Brings a position near the image without changing what it samples, so that its indices fit 32 bits.
Position<double> reduced(const Real3& position, const Index3& size, const Sampler& sampler) {
    Position<double> near;
    for (int axis = 0; axis < 3; ++axis) {
        const auto length = static_cast<double>(size[axis]);
        const bool repeats =
            sampler.address[axis] == Address::Wrap || sampler.address[axis] == Address::Mirror;
        near.offset[axis] =
            repeats ? std::fmod(position[axis], 2 * length) : std::clamp(position[axis], -2.0, length + 2);
    }
    return near;
}

}  // namespace

std::vector<Number> valuesAt(Pipeline& pipeline, const ImageRequest& request, int channel,
                             std::span<const Int3> texels, const Task& task) {
    if (texels.empty()) return {};
    Region bounds = Region::texel(texels.front().as<std::int64_t>());
    for (const Int3& texel : texels)
        for (int axis = 0; axis < 3; ++axis) {
            bounds.begin[axis] = std::min<std::int64_t>(bounds.begin[axis], texel[axis]);
            bounds.end[axis] = std::max<std::int64_t>(bounds.end[axis], texel[axis] + 1);
        }
    const Dataset dataset = request.described();
    dataset.layout.requireContains(bounds, request.subresource.level);
    const Resident resident = pipeline.residency().covering(request, bounds, task);
    std::vector<Number> numbers = pipeline.backend().gather(resident.storage(), channel, texels);
    for (Number& number : numbers) number = dataset.valueOf(number);
    return numbers;
}

std::vector<std::vector<Number>> sample(Pipeline& pipeline, const ImageRequest& request,
                                        const Sampler& sampler, std::span<const Real3> positions,
                                        const Task& task) {
    const ImageShape shape = request.shape();
    const auto sampleWith = [&](const Real3& position, const auto& valueAt) {
        return sampleAt(valueAt, shape.size.as<int>(), sampler, reduced(position, shape.size, sampler));
    };
    // A dry run lists the texels in the order that the sampler asks for them.
    std::vector<Int3> texels;
    for (const Real3& position : positions)
        sampleWith(position, [&](const Int3& texel) {
            texels.push_back(texel);
            return 0.0;
        });

    std::vector<std::vector<Number>> samples(positions.size());
    for (int channel = 0; channel < shape.channels; ++channel) {
        const std::vector<Number> values = valuesAt(pipeline, request, channel, texels, task);
        std::size_t next = 0;
        for (std::size_t index = 0; index < positions.size(); ++index) {
            const std::size_t first = next;
            const double blend =
                sampleWith(positions[index], [&](const Int3&) { return toDouble(values[next++]); });
            const bool oneTexel = next == first + 1 && blend == toDouble(values[first]);
            samples[index].push_back(oneTexel ? values[first] : Number(blend));
        }
    }
    return samples;
}

}  // namespace texelscope
