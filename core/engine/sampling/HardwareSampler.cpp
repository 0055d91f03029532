#include "core/engine/sampling/HardwareSampler.h"

#include <cstring>

namespace texelscope {
namespace {

/// `channels` channels of every texel, from `first` on. Any that the image lacks are 0.
HostBuffer someChannels(const HostBuffer& texels, const ImageShape& shape, std::int64_t first,
                        std::int64_t channels) {
    if (channels == shape.channels) return texels;
    const std::int64_t scalar = bytesOf(shape.type);
    const HostBuffer some(shape.size.product() * channels * scalar);
    std::ranges::fill(some.bytes(), std::byte{0});
    for (std::int64_t texel = 0; texel < shape.size.product(); ++texel)
        std::memcpy(some.data() + (texel * channels * scalar),
                    texels.data() + (((texel * shape.channels) + first) * scalar),
                    std::min(channels, shape.channels - first) * scalar);
    return some;
}

}  // namespace

HardwareSample HardwareSampler::sample(const ImageRequest& request, const SamplerState& asked,
                                       const Lookup& lookup, const Task& task) {
    if (!m_backend->identity().device) throw Error("The hardware's result needs an NVIDIA GPU.");
    m_budget->require(request, "The texture unit");
    const Dataset& dataset = request.described();
    HardwareSample sample{.plan = planForHardware(request, asked, lookup.isDirection)};
    const HardwarePlan& plan = sample.plan;

    const ImageRequest first{request.node, plan.first};
    if (m_textures.empty() || m_first != first || m_spec != plan.spec) {
        release();
        std::vector<std::unique_ptr<TextureUnit>> textures;
        for (std::int64_t channel = 0; channel < dataset.layout.image.channels; channel += 4)
            textures.push_back(build(first, plan.spec, channel, task));
        std::tie(m_textures, m_first, m_spec) = std::tuple(std::move(textures), first, plan.spec);
    }

    Real3 at = lookup.at;
    for (int axis = 0; axis < 3 && !lookup.isDirection && asked.coordinates != plan.state.coordinates; ++axis)
        at[axis] *= static_cast<double>(plan.spec.layout.image.size[axis]);
    SamplerState state = plan.state;
    for (const auto& texture : m_textures) {
        for (const double value : texture->fetch(state, at)) {
            if (state.read == ReadMode::Normalised || isFloat(dataset.layout.image.type))
                sample.values.emplace_back(static_cast<float>(value));
            else
                sample.values.emplace_back(static_cast<std::int64_t>(value));
            if (state.read == ReadMode::Element) sample.values.back() = dataset.valueOf(sample.values.back());
        }
        state.sampler.border.fill(state.sampler.border.back());
    }
    sample.values.resize(dataset.layout.image.channels);
    return sample;
}

std::unique_ptr<TextureUnit> HardwareSampler::build(const ImageRequest& first, const TextureSpec& spec,
                                                    std::int64_t firstChannel, const Task& task) {
    std::unique_ptr<TextureUnit> texture =
        m_backend->drawing().makeTextureUnit(spec, first.node->source()->name + " › Sampler");
    task.forEach(spec.layout.subresources(), [&](const Subresource& part) {
        ImageRequest image = first;
        image.subresource.face += part.face;
        image.subresource.level += part.level;
        if (spec.blocks != NativeBlocks::None) {
            texture->write(part, image.node->source()->source->blocks(image.subresource).bytes());
            return;
        }
        const ImageShape shape = image.shape();
        const HostBuffer texels(shape.bytes());
        m_backend->memory().download(m_residency->whole(image, task).storage(), shape.region(),
                                     texels.bytes());
        texture->write(part, someChannels(texels, shape, firstChannel, spec.layout.image.channels).bytes());
    });
    return texture;
}

}  // namespace texelscope
