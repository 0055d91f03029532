#include "core/cuda/Array.h"

#include "core/data/Text.h"
#include "core/kernels/Sampler.h"

#include <fmt/core.h>

namespace texelscope::cuda {
namespace {

cudaChannelFormatDesc channelFormat(const ImageShape& shape) {
    const bool inHalves = bytesOf(shape.type) == 8;
    const int bits = inHalves ? 32 : 8 * bytesOf(shape.type);
    const std::int64_t channels = inHalves ? 2 * shape.channels : shape.channels;
    cudaChannelFormatKind kind =
        isFloat(shape.type) ? cudaChannelFormatKindFloat : cudaChannelFormatKindSigned;
    if (inHalves || traitsOf(shape.type).kind == ScalarKind::Unsigned) kind = cudaChannelFormatKindUnsigned;
    return {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 3 ? bits : 0, kind};
}

int fittingDimensions(const cudaDeviceProp& device, const Index3& size, const std::string& owner) {
    if (dimensionsOf(size) == 1 && size.x <= device.maxSurface1D) return 1;
    const Index3 limit = size.z == 1
                             ? Index3{device.maxSurface2D[0], device.maxSurface2D[1], 1}
                             : Index3{device.maxSurface3D[0], device.maxSurface3D[1], device.maxSurface3D[2]};
    if (!Region::whole(limit).contains(Region::whole(size)))
        throw BeyondDeviceLimits(
            fmt::format("{} is {} texels, and this GPU's arrays end at {}. Use the CPU for it.", owner,
                        formatSize(size), formatSize(limit)));
    return size.z == 1 ? 2 : 3;
}

cudaExtent extentOf(const Index3& size) {
    const auto [x, y, z] = size.as<std::size_t>();
    return {x, y, z};
}

cudaPos positionOf(const Index3& texel) {
    const auto [x, y, z] = texel.as<std::size_t>();
    return {x, y, z};
}

cudaResourceDesc resourceOf(cudaArray_t array) {
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    return resource;
}

}  // namespace

Array::Array(const Device& device, const ImageShape& shape, const std::string& owner)
    : m_device(&device), m_shape(shape),
      m_dimensions(fittingDimensions(device.properties(), shape.size, owner)),
      m_booking(device.book({owner, MemoryKind::Array, shape.bytes()})) {
    const cudaChannelFormatDesc format = channelFormat(shape);
    const cudaExtent extent =
        extentOf({shape.size.x, m_dimensions > 1 ? shape.size.y : 0, m_dimensions > 2 ? shape.size.z : 0});
    check(cudaMalloc3DArray(m_array.receiver(), &format, extent, cudaArraySurfaceLoadStore),
          fmt::format("allocating {} for {}", formatBytes(shape.bytes()), owner));
}

cudaArray_t Array::get() const {
    m_device->use();
    return m_array.get();
}

cudaPitchedPtr Array::pitched(const BufferView& texels, const Region& region) const {
    const auto size = region.size().as<std::size_t>();
    const BufferView used = texels.part(0, region.texels() * m_shape.texelBytes());
    return {used.as().data(), size.x * m_shape.texelBytes(), size.x, size.y};
}

void Array::copyFrom(const BufferView& texels, const Region& region, const Stream& stream) const {
    const cudaMemcpy3DParms copy{.srcPtr = pitched(texels, region),
                                 .dstArray = get(),
                                 .dstPos = positionOf(region.begin),
                                 .extent = extentOf(region.size()),
                                 .kind = cudaMemcpyDefault};
    check(cudaMemcpy3DAsync(&copy, stream.get()), "copying into an array");
}

void Array::copyTo(const BufferView& texels, const Region& region, const Stream& stream) const {
    const cudaMemcpy3DParms copy{.srcArray = get(),
                                 .srcPos = positionOf(region.begin),
                                 .dstPtr = pitched(texels, region),
                                 .extent = extentOf(region.size()),
                                 .kind = cudaMemcpyDefault};
    check(cudaMemcpy3DAsync(&copy, stream.get()), "copying out of an array");
}

Texture::Texture(cudaArray_t array) {
    const cudaResourceDesc resource = resourceOf(array);
    const cudaTextureDesc sampling{
        .addressMode = {cudaAddressModeClamp, cudaAddressModeClamp, cudaAddressModeClamp},
        .filterMode = cudaFilterModePoint,
        .readMode = cudaReadModeElementType};
    check(cudaCreateTextureObject(m_texture.receiver(), &resource, &sampling, nullptr), "creating a texture");
}

Surface::Surface(cudaArray_t array) {
    const cudaResourceDesc resource = resourceOf(array);
    check(cudaCreateSurfaceObject(m_surface.receiver(), &resource), "creating a surface");
}

}  // namespace texelscope::cuda
