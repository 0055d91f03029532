#pragma once

#include "core/backend/Backend.h"
#include "core/cuda/memory/Array.h"

#include <map>

namespace texelscope::cuda {

/// What a kernel needs to read one channel of one image.
struct ChannelTexture {
    cudaTextureObject_t texture = 0;
    /// The channel's place in its array's texels.
    int lane = 0;
    ArrayKind kind = ArrayKind::Volume;
    /// Whether the channel is a volume's only channel, of up to 32 bits, so one fetch of one word gives it.
    bool isPlain = false;
    /// The surface of a plain channel of 32 bits, from which one load takes four texels. 0 for any other
    /// channel.
    cudaSurfaceObject_t words = 0;
    int layer = 0;
    float level = 0;
    /// The coordinates or the direction of the image's corner in a stacked array, and the steps from one
    /// texel to the next.
    Float3 corner;
    Float3 right;
    Float3 down;
};

/// The arrays of a layout. Channels that do not fit one array's texel go on in the next, and three pad to
/// four.
using Arrays = std::vector<Array>;

std::shared_ptr<const Arrays> makeArrays(const Device& device, const Layout& layout,
                                         const std::string& owner);

/// One image in cudaArrays, which it may share with the other levels, faces and layers of its texture.
class ArrayStorage final : public Storage {
public:
    struct Part {
        const Array* array;
        Texture texture;
        /// The array's surface, which exists only for an image that has its arrays to itself.
        std::optional<Surface> surface;
        int firstChannel = 0;
        int channels = 0;
        mutable std::map<Address, Texture> endless;
        mutable std::optional<Texture> smooth;

        const ImageShape& texel() const { return array->layout().image; }
    };

    ArrayStorage(const ImageShape& shape, std::shared_ptr<const Arrays> arrays, const Subresource& place);

    /// Downcasts storage. Storage is only ever given back to the back end that made it.
    static const ArrayStorage& of(const Storage& storage) {
        return dynamic_cast<const ArrayStorage&>(storage);
    }

    std::vector<Booking> bookings() const override;
    const std::vector<Part>& parts() const { return m_parts; }
    const Part& partOf(int channel) const { return m_parts.at(channel / Array::maxChannels(shape().type)); }
    const Subresource& place() const { return m_place; }
    ChannelTexture channel(int index) const;
    /// A volume's channel at coordinates from 0 to 1, and beyond them as `mode` says. A border only clamps.
    cudaTextureObject_t endlessTexture(int channel, Address mode) const;
    /// A volume's channel, interpolated by the texture unit, with integers normalised. 0 for a type that it
    /// cannot interpolate.
    cudaTextureObject_t smoothTexture(int channel) const;

    /// Whether one array holds the texels exactly as the host does.
    bool matchesHostLayout() const { return m_parts.front().texel().channels == shape().channels; }

private:
    std::shared_ptr<const Arrays> m_arrays;
    Subresource m_place;
    std::vector<Part> m_parts;
};

}  // namespace texelscope::cuda
