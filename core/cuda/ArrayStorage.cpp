#include "core/cuda/ArrayStorage.h"

namespace texelscope::cuda {

ArrayStorage::ArrayStorage(const Device& device, const ImageShape& shape, const std::string& owner)
    : Storage(shape) {
    const int most = Array::maxChannels(shape.type);
    for (int first = 0; first < shape.channels; first += most) {
        const int channels = std::min(most, static_cast<int>(shape.channels) - first);
        Array array(device, {shape.size, channels == 3 ? 4 : channels, shape.type}, owner);
        Texture texture(array.get());
        Surface surface(array.get());
        m_parts.push_back({std::move(array), std::move(texture), std::move(surface), first, channels});
    }
}

ChannelTexture ArrayStorage::channel(int index) const {
    const Part& part = m_parts.at(index / Array::maxChannels(shape().type));
    return {part.texture.get(), index - part.firstChannel, part.array.dimensions()};
}

}  // namespace texelscope::cuda
