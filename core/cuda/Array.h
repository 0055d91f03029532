#pragma once

#include "core/cuda/Buffer.h"
#include "core/data/Layout.h"

namespace texelscope::cuda {

/// One cudaArray, with as few dimensions as its size allows. A 64-bit scalar takes two of its 32-bit
/// channels.
class Array {
public:
    /// How many scalars of a type fit in a texel.
    static constexpr int maxChannels(ScalarType type) { return bytesOf(type) == 8 ? 2 : 4; }

    /// The shape has 1, 2 or 4 channels. Throws BeyondDeviceLimits if it is too long on any axis.
    Array(const Device& device, const ImageShape& shape, const std::string& owner);

    const ImageShape& shape() const { return m_shape; }
    int dimensions() const { return m_dimensions; }
    cudaArray_t get() const;

    /// These queue copies between a region and densely packed texels.
    void copyFrom(const BufferView& texels, const Region& region, const Stream& stream) const;
    void copyTo(const BufferView& texels, const Region& region, const Stream& stream) const;

private:
    cudaPitchedPtr pitched(const BufferView& texels, const Region& region) const;

    const Device* m_device;
    ImageShape m_shape;
    int m_dimensions;
    Booking m_booking;
    Handle<cudaArray_t, cudaFreeArray> m_array;
};

/// Reads an array's own numbers, unfiltered, at texel coordinates that clamp.
class Texture {
public:
    explicit Texture(cudaArray_t array);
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
