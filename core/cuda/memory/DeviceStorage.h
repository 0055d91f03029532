#pragma once

#include "core/backend/Backend.h"
#include "core/cuda/memory/Array.h"
#include "core/cuda/memory/LinearTexels.h"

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
    /// The texels, if the kind is linear.
    LinearTexels linear;
};

/// The shapes of an image's arrays. Channels that do not fit one array's texel go on in the next, and three
/// pad to four.
std::vector<ImageShape> arrayShapesOf(const ImageShape& shape);

using Arrays = std::vector<Array>;

std::shared_ptr<const Arrays> makeArrays(const Device& device, const Layout& layout,
                                         const std::string& owner);

/// One image on the GPU: in cudaArrays, which it may share with the other levels, faces and layers of its
/// texture, or in linear memory that stands for such arrays.
class DeviceStorage final : public Storage {
public:
    struct Part {
        ArrayKind kind() const { return array != nullptr ? array->kind() : ArrayKind::Linear; }
        const ImageShape& texel() const { return shape; }

        /// Queue copies between a region and densely packed texels that have the array's lanes.
        void copyFrom(const BufferView& packed, const Subresource& place, const Region& region,
                      const Stream& stream) const;
        void copyTo(const BufferView& packed, const Subresource& place, const Region& region,
                    const Stream& stream) const;

        ImageShape shape;
        int firstChannel = 0;
        int channels = 0;
        const Array* array = nullptr;
        std::optional<Texture> texture;
        /// The array's surface, which exists only for an image that has its arrays to itself.
        std::optional<Surface> surface;
        mutable std::map<Address, Texture> endless;
        mutable std::optional<Texture> smooth;
        /// Where the texels are without an array.
        LentTexels lent;
        LinearTexels linear;
    };

    DeviceStorage(const ImageShape& shape, std::shared_ptr<const Arrays> arrays, const Subresource& place);
    /// An image in a caller's memory.
    DeviceStorage(const ImageShape& shape, const LentTexels& texels);
    /// An image with a place for each array, padding included, in memory that lasts as long as the booking.
    DeviceStorage(const ImageShape& shape, std::span<const LentTexels> places, Booking memory);

    /// Downcasts storage. Storage is only ever given back to the back end that made it.
    static const DeviceStorage& of(const Storage& storage) {
        return dynamic_cast<const DeviceStorage&>(storage);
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

    bool isLinear() const { return !m_arrays; }

    /// Queue copies between a region and texels at any strides that the GPU can address, which start at the
    /// region's corner. `scratch` serves arrays whose layout differs from theirs.
    void copyFrom(const LentTexels& texels, const Region& region, DeviceBuffer& scratch, const Stream& stream,
                  bool widensBfloat16 = false) const;
    void copyTo(const LentTexels& texels, const Region& region, DeviceBuffer& scratch,
                const Stream& stream) const;

    /// Whether one array holds the texels exactly as the host does.
    bool matchesHostLayout() const { return m_parts.front().texel().channels == shape().channels; }

private:
    Part& addPart(const ImageShape& ofArray);

    std::shared_ptr<const Arrays> m_arrays;
    Booking m_linearMemory;
    Subresource m_place;
    std::vector<Part> m_parts;
};

/// Queues a copy of a region between two images of one shape, whatever memory each is in.
void copyRegion(const DeviceStorage& from, const DeviceStorage& to, const Region& region,
                DeviceBuffer& scratch, const Stream& stream);

}  // namespace texelscope::cuda
