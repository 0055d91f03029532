#include "core/cuda/memory/ArrayStorage.h"

#include "core/data/geometry/Cube.h"

namespace texelscope::cuda {

std::shared_ptr<const Arrays> makeArrays(const Device& device, const Layout& layout,
                                         const std::string& owner) {
    auto arrays = std::make_shared<Arrays>();
    const int most = Array::maxChannels(layout.image.type);
    for (std::int64_t left = layout.image.channels; left > 0; left -= most) {
        TextureSpec spec{layout};
        spec.layout.image.channels = std::min<std::int64_t>(left == 3 ? 4 : left, most);
        arrays->emplace_back(device, spec, owner);
    }
    return arrays;
}

ArrayStorage::ArrayStorage(const ImageShape& shape, std::shared_ptr<const Arrays> arrays,
                           const Subresource& place)
    : Storage(shape), m_arrays(std::move(arrays)), m_place(place) {
    const int most = Array::maxChannels(shape.type);
    for (int first = 0; const Array& array : *m_arrays) {
        m_parts.push_back({&array, Texture(array, place.level), std::nullopt, first,
                           std::min(most, static_cast<int>(shape.channels) - first)});
        if (array.layout() == Layout{array.layout().image}) m_parts.back().surface.emplace(array.get());
        first += most;
    }
}

std::vector<Booking> ArrayStorage::bookings() const {
    std::vector<Booking> all(m_arrays->size());
    std::ranges::transform(*m_arrays, all.begin(), &Array::booking);
    return all;
}

cudaTextureObject_t ArrayStorage::endlessTexture(int channel, Address mode) const {
    constexpr std::array modes{cudaAddressModeClamp, cudaAddressModeWrap, cudaAddressModeMirror,
                               cudaAddressModeClamp};
    const Part& part = partOf(channel);
    return part.endless
        .try_emplace(mode, *part.array, m_place.level, modes.at(static_cast<std::size_t>(mode)))
        .first->second.get();
}

cudaTextureObject_t ArrayStorage::smoothTexture(int channel) const {
    const bool holdsFloats = isFloat(shape().type);
    if (bytesOf(shape().type) > (holdsFloats ? 4 : 2)) return 0;
    const Part& part = partOf(channel);
    if (!part.smooth)
        part.smooth.emplace(
            resourceOf(part.array->get(m_place.level)),
            cudaTextureDesc{.addressMode = {cudaAddressModeClamp, cudaAddressModeClamp, cudaAddressModeClamp},
                            .filterMode = cudaFilterModeLinear,
                            .readMode = holdsFloats ? cudaReadModeElementType : cudaReadModeNormalizedFloat});
    return part.smooth->get();
}

ChannelTexture ArrayStorage::channel(int index) const {
    const Part& part = partOf(index);
    const auto face = static_cast<int>(m_place.face);
    const Real3 size = shape().size.as<double>();
    const FaceAxes axes =
        part.array->kind() == ArrayKind::Layered
            ? FaceAxes{{}, {1, 0, 0}, {0, 1, 0}}
            : FaceAxes{directionOf({face, 0, 0}), axesOfFace(face).right * 2, axesOfFace(face).down * 2};
    const bool isPlain =
        part.array->kind() == ArrayKind::Volume && part.texel().channels == 1 && bytesOf(shape().type) <= 4;
    return {part.texture.get(),
            index - part.firstChannel,
            part.array->kind(),
            isPlain,
            isPlain && bytesOf(shape().type) == 4 && part.surface ? part.surface->get() : 0,
            static_cast<int>(m_place.layer),
            static_cast<float>(m_place.level),
            axes.out.as<float>(),
            (axes.right * (1 / size.x)).as<float>(),
            (axes.down * (1 / size.y)).as<float>()};
}

}  // namespace texelscope::cuda
