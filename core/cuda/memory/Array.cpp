#include "core/cuda/memory/Array.h"

#include "core/base/Text.h"

#include <fmt/core.h>

namespace texelscope::cuda {
namespace {

cudaChannelFormatDesc blockChannelFormat(const TextureSpec& spec) {
    // Each format has a second kind right after its first: sRGB for colour, and signed for the others.
    constexpr std::array<cudaChannelFormatDesc, 7> formats{{
        {8, 8, 8, 8, cudaChannelFormatKindUnsignedBlockCompressed1},
        {8, 8, 8, 8, cudaChannelFormatKindUnsignedBlockCompressed2},
        {8, 8, 8, 8, cudaChannelFormatKindUnsignedBlockCompressed3},
        {8, 0, 0, 0, cudaChannelFormatKindUnsignedBlockCompressed4},
        {8, 8, 0, 0, cudaChannelFormatKindUnsignedBlockCompressed5},
        {16, 16, 16, 0, cudaChannelFormatKindUnsignedBlockCompressed6H},
        {8, 8, 8, 8, cudaChannelFormatKindUnsignedBlockCompressed7},
    }};
    cudaChannelFormatDesc format = formats.at(static_cast<std::size_t>(spec.blocks) - 1);
    if (spec.srgb || spec.signedBlocks) format.f = static_cast<cudaChannelFormatKind>(format.f + 1);
    return format;
}

/// The bytes of a row of texels or blocks, and the number of such rows in a plane.
std::pair<std::int64_t, std::int64_t> rowsOf(const TextureSpec& spec, const Index3& size) {
    if (spec.blocks == NativeBlocks::None) return {size.x * spec.layout.image.texelBytes(), size.y};
    const std::int64_t blockBytes =
        spec.blocks == NativeBlocks::Bc1 || spec.blocks == NativeBlocks::Bc4 ? 8 : 16;
    return {divideRoundingUp<std::int64_t>(size.x, 4) * blockBytes,
            divideRoundingUp<std::int64_t>(size.y, 4)};
}

std::int64_t bytesOfArray(const TextureSpec& spec) {
    std::int64_t bytes = 0;
    for (std::int64_t level = 0; level < spec.layout.levels; ++level) {
        const Index3 size = spec.layout.imageAt(level).size;
        const auto [rowBytes, rows] = rowsOf(spec, size);
        bytes += rowBytes * rows * size.z * spec.layout.layers * spec.layout.faces;
    }
    return bytes;
}

bool isSingleImage(const TextureSpec& spec) {
    return spec.layout == Layout{spec.layout.image} && spec.blocks == NativeBlocks::None;
}

/// The kind, and the largest size that it can have, with its layers and faces counted along z.
std::pair<ArrayKind, Index3> kindAndLimit(const cudaDeviceProp& device, const TextureSpec& spec) {
    const Layout& layout = spec.layout;
    const Index3& size = layout.image.size;
    if (layout.faces > 1 && layout.layers > 1)
        return {ArrayKind::LayeredCube,
                {device.maxTextureCubemapLayered[0], device.maxTextureCubemapLayered[0],
                 device.maxTextureCubemapLayered[1]}};
    if (layout.faces > 1) return {ArrayKind::Cube, {device.maxTextureCubemap, device.maxTextureCubemap, 6}};
    if (layout.layers > 1)
        return {
            ArrayKind::Layered,
            {device.maxTexture2DLayered[0], device.maxTexture2DLayered[1], device.maxTexture2DLayered[2]}};
    if (size.z > 1)
        return {ArrayKind::Volume, {device.maxSurface3D[0], device.maxSurface3D[1], device.maxSurface3D[2]}};
    if (size.y == 1 && size.x <= device.maxSurface1D && spec.blocks == NativeBlocks::None)
        return {ArrayKind::Row, {size.x, 1, 1}};
    const auto& limit = layout.levels > 1 ? device.maxTexture2DMipmap : device.maxSurface2D;
    return {ArrayKind::Picture, {limit[0], limit[1], 1}};
}

Index3 stackedSize(const Layout& layout) {
    return {layout.image.size.x, layout.image.size.y, layout.image.size.z * layout.layers * layout.faces};
}

ArrayKind fittingKind(const Device& device, const TextureSpec& spec, const std::string& owner) {
    const auto [kind, limit] = kindAndLimit(device.properties(), spec);
    if (!Array::isWithinLimits(device, spec))
        throw BeyondDeviceLimits(
            fmt::format("{} is {} texels, and this GPU's arrays end at {}. Use the CPU for it.", owner,
                        formatSize(stackedSize(spec.layout)), formatSize(limit)));
    return kind;
}

cudaExtent extentOf(const Index3& size) {
    const auto [x, y, z] = size.as<std::size_t>();
    return {x, y, z};
}

}  // namespace

cudaResourceDesc resourceOf(cudaArray_t array) {
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    return resource;
}

cudaChannelFormatDesc channelFormat(const TextureSpec& spec) {
    if (spec.blocks != NativeBlocks::None) return blockChannelFormat(spec);
    const ImageShape& shape = spec.layout.image;
    const bool inHalves = bytesOf(shape.type) == 8;
    const int bits = inHalves ? 32 : 8 * bytesOf(shape.type);
    const std::int64_t channels = inHalves ? 2 * shape.channels : shape.channels;
    cudaChannelFormatKind kind =
        isFloat(shape.type) ? cudaChannelFormatKindFloat : cudaChannelFormatKindSigned;
    if (inHalves || traitsOf(shape.type).kind == ScalarKind::Unsigned) kind = cudaChannelFormatKindUnsigned;
    return {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 3 ? bits : 0, kind};
}

bool Array::isWithinLimits(const Device& device, const TextureSpec& spec) {
    return Region::whole(kindAndLimit(device.properties(), spec).second)
        .contains(Region::whole(stackedSize(spec.layout)));
}

Array::Array(const Device& device, const TextureSpec& spec, const std::string& owner)
    : m_device(&device), m_spec(spec), m_kind(fittingKind(device, spec, owner)),
      m_booking(device.book({owner, MemoryKind::Array, bytesOfArray(spec)})) {
    const cudaChannelFormatDesc format = channelFormat(spec);
    const Index3 size = stackedSize(spec.layout);
    const cudaExtent extent =
        extentOf({size.x, m_kind == ArrayKind::Row ? 0 : size.y, size.z == 1 ? 0 : size.z});
    const unsigned int flags = (isSingleImage(spec) ? cudaArraySurfaceLoadStore : 0) |
                               (spec.layout.layers > 1 ? cudaArrayLayered : 0) |
                               (spec.layout.faces > 1 ? cudaArrayCubemap : 0);
    check(spec.layout.levels > 1
              ? cudaMallocMipmappedArray(m_mipmapped.receiver(), &format, extent, spec.layout.levels, flags)
              : cudaMalloc3DArray(m_array.receiver(), &format, extent, flags),
          fmt::format("allocating {} for {}", formatBytes(bytesOfArray(spec)), owner));
}

cudaArray_t Array::get(std::int64_t level) const {
    m_device->use();
    cudaArray_t array = m_array.get();
    if (array == nullptr)
        check(cudaGetMipmappedArrayLevel(&array, m_mipmapped.get(), level), "finding a mip level");
    return array;
}

cudaResourceDesc Array::resource() const {
    if (m_array.get() != nullptr) return resourceOf(get());
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeMipmappedArray;
    resource.res.mipmap.mipmap = m_mipmapped.get();
    return resource;
}

cudaPitchedPtr Array::pitched(const BufferView& texels, const Region& region) const {
    const auto [rowBytes, rows] = rowsOf(m_spec, region.size());
    const auto [pitch, width, height] = Index3{rowBytes, region.size().x, rows}.as<std::size_t>();
    return {texels.part(0, rowBytes * rows * region.size().z).as().data(), pitch, width, height};
}

cudaPos Array::positionOf(const Subresource& image, const Region& region) const {
    const auto [x, y, z] =
        (region.begin + Index3{0, 0, (image.layer * layout().faces) + image.face}).as<std::size_t>();
    return {x, y, z};
}

void Array::copyFrom(const BufferView& texels, const Subresource& image, const Region& region,
                     const Stream& stream) const {
    const cudaMemcpy3DParms copy{.srcPtr = pitched(texels, region),
                                 .dstArray = get(image.level),
                                 .dstPos = positionOf(image, region),
                                 .extent = extentOf(region.size()),
                                 .kind = cudaMemcpyDefault};
    check(cudaMemcpy3DAsync(&copy, stream.get()), "copying into an array");
}

void Array::copyFrom(const Array& other, const Subresource& image, const Stream& stream) const {
    const Region all = layout().image.region();
    const cudaMemcpy3DParms copy{.srcArray = other.get(image.level),
                                 .srcPos = other.positionOf(image, all),
                                 .dstArray = get(),
                                 .extent = extentOf(all.size()),
                                 .kind = cudaMemcpyDeviceToDevice};
    check(cudaMemcpy3DAsync(&copy, stream.get()), "copying an array");
}

void Array::copyTo(const BufferView& texels, const Subresource& image, const Region& region,
                   const Stream& stream) const {
    const cudaMemcpy3DParms copy{.srcArray = get(image.level),
                                 .srcPos = positionOf(image, region),
                                 .dstPtr = pitched(texels, region),
                                 .extent = extentOf(region.size()),
                                 .kind = cudaMemcpyDefault};
    check(cudaMemcpy3DAsync(&copy, stream.get()), "copying out of an array");
}

Texture::Texture(const cudaResourceDesc& resource, const cudaTextureDesc& sampling) {
    check(cudaCreateTextureObject(m_texture.receiver(), &resource, &sampling, nullptr), "creating a texture");
}

Texture::Texture(const Array& array, std::int64_t level)
    : Texture(isStacked(array.kind()) ? array.resource() : resourceOf(array.get(level)),
              {.addressMode = {cudaAddressModeClamp, cudaAddressModeClamp, cudaAddressModeClamp},
               .filterMode = cudaFilterModePoint,
               .readMode = cudaReadModeElementType,
               .normalizedCoords = isStacked(array.kind()) ? 1 : 0,
               .maxMipmapLevelClamp = static_cast<float>(level)}) {}

Texture::Texture(const Array& array, std::int64_t level, cudaTextureAddressMode beyond)
    : Texture(resourceOf(array.get(level)), {.addressMode = {beyond, beyond, beyond},
                                             .filterMode = cudaFilterModePoint,
                                             .readMode = cudaReadModeElementType,
                                             .normalizedCoords = 1}) {}

Surface::Surface(cudaArray_t array) {
    const cudaResourceDesc resource = resourceOf(array);
    check(cudaCreateSurfaceObject(m_surface.receiver(), &resource), "creating a surface");
}

}  // namespace texelscope::cuda
