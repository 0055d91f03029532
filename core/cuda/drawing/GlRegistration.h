#pragma once

#include "core/backend/Backend.h"
#include "core/cuda/memory/Buffer.h"

namespace texelscope::cuda {

/// An OpenGL texture or buffer of the current context, registered for CUDA to read and write.
class GlRegistration final : public SharedResource {
public:
    /// Registers a resource. Throws DeviceError if OpenGL is not on this device.
    GlRegistration(const Device& device, unsigned int name, GlKind kind);

    cudaGraphicsResource_t get() const { return m_resource.get(); }

private:
    Handle<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> m_resource;
};

/// Maps resources for CUDA, all in one call. OpenGL must not use them while the mapping exists.
class GlMapping {
public:
    GlMapping(std::vector<cudaGraphicsResource_t> resources, const Stream& stream);
    GlMapping(const GlMapping&) = delete;
    GlMapping& operator=(const GlMapping&) = delete;
    ~GlMapping();

    /// The array of a mapped texture's face and level. The array may differ from one mapping to the next.
    static cudaArray_t array(const GlRegistration& mapped, int face, int level);
    static BufferView buffer(const GlRegistration& mapped);

private:
    std::vector<cudaGraphicsResource_t> m_resources;
    cudaStream_t m_stream;
};

}  // namespace texelscope::cuda
