#pragma once

#include "core/backend/Backend.h"
#include "core/cuda/memory/Buffer.h"

namespace texelscope::cuda {

/// An OpenGL texture or buffer of the current context, registered for CUDA to read and write.
class GlRegistration final : public SharedResource {
public:
    /// Throws DeviceError if OpenGL is not on this device.
    GlRegistration(const Device& device, unsigned int name, GlKind kind);

    cudaGraphicsResource_t get() const { return m_resource.get(); }

private:
    Handle<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> m_resource;
};

/// Keeps resources from OpenGL for as long as it lasts. They are all mapped in one call.
class GlMapping {
public:
    GlMapping(std::vector<cudaGraphicsResource_t> resources, const Stream& stream);
    GlMapping(const GlMapping&) = delete;
    GlMapping& operator=(const GlMapping&) = delete;
    ~GlMapping();

    /// It may be another array at every map.
    static cudaArray_t array(const GlRegistration& mapped, int face, int level);
    static BufferView buffer(const GlRegistration& mapped);

private:
    std::vector<cudaGraphicsResource_t> m_resources;
    cudaStream_t m_stream;
};

}  // namespace texelscope::cuda
