#include "core/cuda/drawing/HardwareTexture.h"

#include "core/cuda/Launch.cuh"

#include <bit>
#include <climits>
#include <optional>

namespace texelscope::cuda {
namespace {

struct Fetch {
    cudaTextureObject_t texture;
    ArrayKind kind;
    Float3 at;
    /// Only a mipmapped texture is given its level.
    bool mipmapped;
    float lod;
    /// Only linear memory is fetched by an index.
    bool indexed;
    int index;
};

template <class Four>
__device__ Four fetched(const Fetch& fetch) {
    const Float3& at = fetch.at;
    if (fetch.indexed) return tex1Dfetch<Four>(fetch.texture, fetch.index);
    switch (fetch.kind) {
    case ArrayKind::Row:
        return fetch.mipmapped ? tex1DLod<Four>(fetch.texture, at.x, fetch.lod)
                               : tex1D<Four>(fetch.texture, at.x);
    case ArrayKind::Picture:
        return fetch.mipmapped ? tex2DLod<Four>(fetch.texture, at.x, at.y, fetch.lod)
                               : tex2D<Four>(fetch.texture, at.x, at.y);
    case ArrayKind::Volume:
        return fetch.mipmapped ? tex3DLod<Four>(fetch.texture, at.x, at.y, at.z, fetch.lod)
                               : tex3D<Four>(fetch.texture, at.x, at.y, at.z);
    default:
        return fetch.mipmapped ? texCubemapLod<Four>(fetch.texture, at.x, at.y, at.z, fetch.lod)
                               : texCubemap<Four>(fetch.texture, at.x, at.y, at.z);
    }
}

template <class Four>
__global__ void fetchKernel(Fetch fetch, std::array<double, 4>* out) {
    const Four four = fetched<Four>(fetch);
    *out = {static_cast<double>(four.x), static_cast<double>(four.y), static_cast<double>(four.z),
            static_cast<double>(four.w)};
}

cudaTextureFilterMode filterModeOf(Interpolation interpolation) {
    return interpolation == Interpolation::Nearest ? cudaFilterModePoint : cudaFilterModeLinear;
}

class HardwareTexture final : public TextureUnit {
public:
    HardwareTexture(const TextureSpec& spec, const std::string& owner, const Stream& stream)
        : m_spec(spec), m_stream(&stream), m_linear(stream, owner), m_result(stream, owner) {
        const ImageShape& shape = spec.layout.image;
        const auto alignment = static_cast<std::int64_t>(stream.device().properties().texturePitchAlignment);
        m_pitch = shape.size.x * shape.texelBytes();
        if (spec.memory == TextureMemory::Pitched) m_pitch = divideRoundingUp(m_pitch, alignment) * alignment;
        if (spec.memory == TextureMemory::Array)
            m_array.emplace(stream.device(), spec, owner);
        else
            m_linear.resize(m_pitch * shape.size.y * shape.size.z);
        m_result.resize(sizeof(std::array<double, 4>));
    }

    void write(const Subresource& subresource, Bytes bytes) override {
        const ImageShape shape = m_spec.layout.imageAt(subresource.level);
        const std::int64_t rowBytes = shape.size.x * shape.texelBytes();
        if (m_array)
            m_array->copyFrom({const_cast<std::byte*>(bytes.data()), std::ssize(bytes)}, subresource,
                              shape.region(), *m_stream);
        else
            check(cudaMemcpy2DAsync(m_linear.view().as().data(), m_pitch, bytes.data(), rowBytes, rowBytes,
                                    shape.size.y * shape.size.z, cudaMemcpyHostToDevice, m_stream->get()),
                  "copying a texture");
        m_stream->synchronise();
    }

    std::array<double, 4> fetch(const SamplerState& state, const Real3& at) override {
        const ScalarType type = m_spec.layout.image.type;
        const Texture texture(resource(), sampling(state));
        auto* kernel = traitsOf(type).kind == ScalarKind::Signed ? fetchKernel<int4> : fetchKernel<uint4>;
        if (givesFloats(state)) kernel = fetchKernel<float4>;
        const Fetch fetch{texture.get(),
                          m_array ? m_array->kind() : ArrayKind::Picture,
                          at.as<float>(),
                          m_spec.layout.levels > 1,
                          static_cast<float>(state.lod),
                          m_spec.memory == TextureMemory::Linear,
                          indexOf(at)};
        const auto result = m_result.view().as<std::array<double, 4>>();
        launch({"sampling a texture"}, kernel, {}, *m_stream, fetch, result.data());
        m_stream->synchronise();
        return result.front();
    }

private:
    bool givesFloats(const SamplerState& state) const {
        return isFloat(m_spec.layout.image.type) || state.read == ReadMode::Normalised;
    }

    /// The linear index of a position, as a kernel would compute it: nothing keeps a coordinate within its
    /// own row.
    int indexOf(const Real3& at) const {
        const Index3& size = m_spec.layout.image.size;
        double index = 0;
        for (int axis = dimensionsOf(size) - 1; axis >= 0; --axis)
            index = (index * static_cast<double>(size[axis])) + std::floor(at[axis]);
        return static_cast<int>(std::clamp<double>(index, -1, INT_MAX));
    }

    cudaResourceDesc resource() const {
        if (m_array) return m_array->resource();
        const auto size = m_spec.layout.image.size.as<std::size_t>();
        void* const memory = m_linear.view().as().data();
        cudaResourceDesc resource{};
        resource.resType =
            m_spec.memory == TextureMemory::Pitched ? cudaResourceTypePitch2D : cudaResourceTypeLinear;
        if (m_spec.memory == TextureMemory::Pitched)
            resource.res.pitch2D = {memory, channelFormat(m_spec), size.x, size.y,
                                    static_cast<std::size_t>(m_pitch)};
        else
            resource.res.linear = {memory, channelFormat(m_spec), m_linear.view().as().size()};
        return resource;
    }

    cudaTextureDesc sampling(const SamplerState& state) const {
        constexpr std::array modes{cudaAddressModeClamp, cudaAddressModeWrap, cudaAddressModeMirror,
                                   cudaAddressModeBorder};
        cudaTextureDesc sampling{};
        // A picture of one row is still 2D here, and its second coordinate must not reach a border.
        for (int axis = 0; axis < 3; ++axis)
            sampling.addressMode[axis] = axis < dimensionsOf(m_spec.layout.image.size)
                                             ? modes.at(static_cast<std::size_t>(state.sampler.address[axis]))
                                             : cudaAddressModeClamp;
        for (int lane = 0; lane < 4; ++lane) {
            const double border = state.sampler.borderOf(lane);
            const auto whole = static_cast<std::int64_t>(std::fmin(std::fmax(border, INT_MIN), UINT_MAX));
            sampling.borderColor[lane] = givesFloats(state)
                                             ? static_cast<float>(border)
                                             : std::bit_cast<float>(static_cast<std::uint32_t>(whole));
        }
        sampling.filterMode = filterModeOf(state.sampler.interpolation);
        sampling.readMode =
            state.read == ReadMode::Normalised ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
        sampling.sRGB = m_spec.srgb ? 1 : 0;
        sampling.normalizedCoords = state.coordinates == Coordinates::Normalised ? 1 : 0;
        sampling.mipmapFilterMode = filterModeOf(state.mipFilter);
        sampling.maxMipmapLevelClamp = static_cast<float>(m_spec.layout.levels - 1);
        sampling.disableTrilinearOptimization = 1;
        sampling.seamlessCubemap = m_spec.layout.faces > 1 ? 1 : 0;
        return sampling;
    }

    TextureSpec m_spec;
    const Stream* m_stream;
    std::optional<Array> m_array;
    DeviceBuffer m_linear;
    std::int64_t m_pitch = 0;
    /// The fetched texel, which the kernel writes straight into pinned memory.
    PinnedBuffer m_result;
};

}  // namespace

std::unique_ptr<TextureUnit> makeHardwareTexture(const TextureSpec& spec, const std::string& owner,
                                                 const Stream& stream) {
    return std::make_unique<HardwareTexture>(spec, owner, stream);
}

}  // namespace texelscope::cuda
