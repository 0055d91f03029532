#pragma once

#include "core/backend/TextureUnit.h"
#include "core/cuda/memory/Buffer.h"

namespace texelscope::cuda {

/// Which of CUDA's functions fetch from an array. Linear memory is no array, and is read by plain loads.
enum class ArrayKind : std::uint8_t { Linear, Row, Picture, Volume, Layered, Cube, LayeredCube };

/// Whether an array has layers or faces, each of which holds its own mips. A texture over one level's array
/// would step from layer to layer as if it did not, so such arrays are read as a whole, with normalised
/// coordinates and a level of detail.
constexpr bool isStacked(ArrayKind kind) {
    return kind >= ArrayKind::Layered;
}

/// One cudaArray, or one mipmapped array, of as simple a kind as its layout allows. A 64-bit scalar takes two
/// of its 32-bit channels.
class Array {
public:
    /// How many scalars of a type fit in a texel.
    static constexpr int maxChannels(ScalarType type) { return bytesOf(type) == 8 ? 2 : 4; }

    static bool isWithinLimits(const Device& device, const TextureSpec& spec);

    /// Allocates the array of a texture. A volume has no layers. Throws BeyondDeviceLimits if any count is
    /// too large.
    Array(const Device& device, const TextureSpec& spec, const std::string& owner);

    /// Allocates the array of a single image, of 1, 2 or 4 channels. Only this kind can have a surface.
    Array(const Device& device, const ImageShape& shape, const std::string& owner)
        : Array(device, TextureSpec{{shape}}, owner) {}

    const Layout& layout() const { return m_spec.layout; }
    const Booking& booking() const { return m_booking; }
    ArrayKind kind() const { return m_kind; }
    cudaArray_t get(std::int64_t level = 0) const;

    /// The resource descriptor of the array with all its levels.
    cudaResourceDesc resource() const;

    /// `copyFrom` and `copyTo` queue copies between a region of one image and densely packed texels, or
    /// blocks.
    void copyFrom(const BufferView& texels, const Subresource& image, const Region& region,
                  const Stream& stream) const;
    void copyTo(const BufferView& texels, const Subresource& image, const Region& region,
                const Stream& stream) const;
    /// Queues a copy of one image of another array into this one, which holds a single image of its shape.
    void copyFrom(const Array& other, const Subresource& image, const Stream& stream) const;

private:
    cudaPitchedPtr pitched(const BufferView& texels, const Region& region) const;
    cudaPos positionOf(const Subresource& image, const Region& region) const;

    const Device* m_device;
    TextureSpec m_spec;
    ArrayKind m_kind;
    Booking m_booking;
    Handle<cudaArray_t, cudaFreeArray> m_array;
    Handle<cudaMipmappedArray_t, cudaFreeMipmappedArray> m_mipmapped;
};

cudaChannelFormatDesc channelFormat(const TextureSpec& spec);
cudaResourceDesc resourceOf(cudaArray_t array);

class Texture {
public:
    Texture(const cudaResourceDesc& resource, const cudaTextureDesc& sampling);

    /// Reads one level's own numbers, unfiltered, at coordinates that clamp.
    Texture(const Array& array, std::int64_t level);
    /// Reads one level of a volume, unfiltered, at coordinates from 0 to 1, which alone can wrap and mirror.
    Texture(const Array& array, std::int64_t level, cudaTextureAddressMode beyond);

    cudaTextureObject_t get() const { return m_texture.get(); }

private:
    Handle<cudaTextureObject_t, cudaDestroyTextureObject> m_texture;
};

class Surface {
public:
    explicit Surface(cudaArray_t array);
    cudaSurfaceObject_t get() const { return m_surface.get(); }

private:
    Handle<cudaSurfaceObject_t, cudaDestroySurfaceObject> m_surface;
};

}  // namespace texelscope::cuda
