#include "core/cuda/drawing/GlRegistration.h"

#include <cuda_gl_interop.h>

namespace texelscope::cuda {

GlRegistration::GlRegistration(const Device& device, unsigned int name, GlKind kind) {
    device.use();
    std::array<int, 16> devices{};
    unsigned int count = 0;
    const bool known =
        cudaGLGetDevices(&count, devices.data(), devices.size(), cudaGLDeviceListAll) == cudaSuccess;
    cudaGetLastError();
    if (!known || std::count(devices.begin(), devices.begin() + count, device.index()) == 0)
        throw DeviceError("OpenGL is not running on the GPU that computes.");
    if (kind == GlKind::Vertices)
        check(
            cudaGraphicsGLRegisterBuffer(m_resource.receiver(), name, cudaGraphicsRegisterFlagsWriteDiscard),
            "registering an OpenGL buffer");
    else
        check(cudaGraphicsGLRegisterImage(m_resource.receiver(), name,
                                          kind == GlKind::Cube ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D,
                                          cudaGraphicsRegisterFlagsSurfaceLoadStore),
              "registering an OpenGL texture");
}

GlMapping::GlMapping(std::vector<cudaGraphicsResource_t> resources, const Stream& stream)
    : m_resources(std::move(resources)), m_stream(stream.get()) {
    check(cudaGraphicsMapResources(static_cast<int>(m_resources.size()), m_resources.data(), m_stream),
          "mapping OpenGL textures");
}

GlMapping::~GlMapping() {
    cudaGraphicsUnmapResources(static_cast<int>(m_resources.size()), m_resources.data(), m_stream);
}

BufferView GlMapping::buffer(const GlRegistration& mapped) {
    void* data = nullptr;
    std::size_t size = 0;
    check(cudaGraphicsResourceGetMappedPointer(&data, &size, mapped.get()), "mapping an OpenGL buffer");
    return {data, static_cast<std::int64_t>(size)};
}

cudaArray_t GlMapping::array(const GlRegistration& mapped, int face, int level) {
    cudaArray_t array = nullptr;
    check(cudaGraphicsSubResourceGetMappedArray(&array, mapped.get(), face, level),
          "mapping an OpenGL texture");
    return array;
}

}  // namespace texelscope::cuda
