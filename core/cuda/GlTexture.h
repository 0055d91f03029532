#pragma once

#include "core/backend/Backend.h"
#include "core/cuda/Device.h"

namespace texelscope::cuda {

/// An OpenGL texture of the current context, registered for CUDA to read and write.
class GlTexture final : public SharedTexture {
public:
    /// Throws DeviceError if OpenGL is not on this device.
    GlTexture(const Device& device, unsigned int texture, bool isCube);

    cudaGraphicsResource_t get() const { return m_resource.get(); }

private:
    Handle<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> m_resource;
};

/// Keeps textures from OpenGL for as long as it lasts. They are all mapped in one call.
class GlMapping {
public:
    GlMapping(std::vector<cudaGraphicsResource_t> resources, const Stream& stream);
    GlMapping(const GlMapping&) = delete;
    GlMapping& operator=(const GlMapping&) = delete;
    ~GlMapping();

    /// It may be another array at every map.
    static cudaArray_t array(const GlTexture& mapped, int face, int level);

private:
    std::vector<cudaGraphicsResource_t> m_resources;
    cudaStream_t m_stream;
};

}  // namespace texelscope::cuda
