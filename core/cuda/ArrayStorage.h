#pragma once

#include "core/backend/Backend.h"
#include "core/cuda/Array.h"

namespace texelscope::cuda {

/// What a kernel needs to read one channel.
struct ChannelTexture {
    cudaTextureObject_t texture = 0;
    /// The channel's place in its array's texels.
    int lane = 0;
    int dimensions = 3;
};

/// An image in cudaArrays. Channels that do not fit one array's texel go on in the next, and three pad to
/// four.
class ArrayStorage final : public Storage {
public:
    struct Part {
        Array array;
        Texture texture;
        Surface surface;
        int firstChannel = 0;
        int channels = 0;
    };

    ArrayStorage(const Device& device, const ImageShape& shape, const std::string& owner);

    /// Storage is only ever given back to the back end that made it.
    static const ArrayStorage& of(const Storage& storage) {
        return dynamic_cast<const ArrayStorage&>(storage);
    }

    const std::vector<Part>& parts() const { return m_parts; }
    ChannelTexture channel(int index) const;

    /// Whether one array holds the texels exactly as the host does.
    bool matchesHostLayout() const { return m_parts.front().array.shape() == shape(); }

private:
    std::vector<Part> m_parts;
};

}  // namespace texelscope::cuda
