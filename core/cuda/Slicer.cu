#include "core/cuda/Slicer.h"

#include "core/cuda/GlTexture.h"
#include "core/cuda/Launch.cuh"
#include "core/cuda/Texels.cuh"

namespace texelscope::cuda {
namespace {

template <class T, SliceKind Kind>
__global__ void sliceKernel(const __grid_constant__ std::array<ChannelTexture, 4> channels,
                            const __grid_constant__ SliceSampler sampler, Box pixels, PixelTarget target) {
    const int lanes = sampler.slice.lanes;
    forEachTexel(pixels, [&](const Int3& pixel) {
        float4 values{};
#pragma unroll 1
        for (int lane = lanes - 1; lane >= 0; --lane)
            values = {sampler.pixel<Kind>(ArrayTexels<T>{channels[lane]}, lane, pixel.x, pixel.y), values.x,
                      values.y, values.z};
        const Int3 place{(target.corner.x + pixel.x) * lanes * 4, target.corner.y + pixel.y, 0};
        if (target.pixels == nullptr && lanes == 1)
            writeSurface(values.x, target.surface, ArrayKind::Picture, place);
        else if (target.pixels == nullptr)
            writeSurface(values, target.surface, ArrayKind::Picture, place);
        else if (lanes == 1)
            target.pixels[pixels.offsetOf(pixel)] = values.x;
        else
            reinterpret_cast<float4*>(target.pixels)[pixels.offsetOf(pixel)] = values;
    });
}

void launchSlice(const Operand& image, const Slice& slice, const PixelTarget& target, const Stream& stream) {
    const ArrayStorage& arrays = ArrayStorage::of(*image.storage);
    std::array<ChannelTexture, 4> channels;
    for (int lane = 0; lane < slice.lanes; ++lane)
        channels.at(lane) = arrays.channel(std::max(slice.channels.at(lane), 0));
    const Region pixels = Region::whole({slice.width, slice.height, 1});
    const SliceSampler sampler(slice, arrays.shape().size, image.rescale);
    visitFetched(arrays.shape().type, [&]<class T>() {
        const std::array kernels{sliceKernel<T, SliceKind::Linear>, sliceKernel<T, SliceKind::Cubic>,
                                 sliceKernel<T, SliceKind::Slab>};
        launch({"drawing a slice", 4 * pixels.texels() * slice.lanes},
               kernels.at(static_cast<std::size_t>(sampler.kind())), LaunchShape::covering(pixels.size()),
               stream, channels, sampler, Box(pixels), target);
    });
}

const GlTexture& targetOf(const Interop::Drawing& drawing) {
    return dynamic_cast<const GlTexture&>(*drawing.target);
}

}  // namespace

std::unique_ptr<SharedTexture> Slicer::share(unsigned int texture, bool isCube) {
    return std::make_unique<GlTexture>(m_stream->device(), texture, isCube);
}

void Slicer::draw(std::span<const Drawing> drawings) {
    std::vector<cudaGraphicsResource_t> resources;
    for (const Drawing& drawing : drawings)
        if (std::ranges::find(resources, targetOf(drawing).get()) == resources.end())
            resources.push_back(targetOf(drawing).get());
    if (resources.empty()) return;
    std::map<std::tuple<const SharedTexture*, int, int>, Surface> surfaces;
    {
        const GlMapping mapping(std::move(resources), *m_stream);
        for (const Drawing& drawing : drawings) {
            const PatchPlace& place = drawing.place;
            const Surface& surface =
                surfaces
                    .try_emplace({drawing.target, place.face, place.level},
                                 GlMapping::array(targetOf(drawing), place.face, place.level))
                    .first->second;
            launchSlice(drawing.image, drawing.slice, {surface.get(), {place.x, place.y, 0}}, *m_stream);
        }
    }
    check(cudaGetLastError(), "unmapping OpenGL textures");
    m_stream->synchronise();
}

void Slicer::cast(const Casting& casting, std::span<const Region> bands, SharedTexture& target) {
    const auto& texture = dynamic_cast<const GlTexture&>(target);
    std::optional<Surface> surface;
    {
        const GlMapping mapping({texture.get()}, *m_stream);
        surface.emplace(GlMapping::array(texture, 0, 0));
        for (const Region& band : bands) m_caster->cast(casting, band, {surface->get()});
    }
    check(cudaGetLastError(), "unmapping OpenGL textures");
    m_stream->synchronise();
}

std::span<const float> Slicer::drawToHost(const Operand& image, const Slice& slice) {
    const BufferView pixels = m_onDevice.resize(std::int64_t{4} * slice.width * slice.height * slice.lanes);
    launchSlice(image, slice, {.pixels = pixels.as<float>().data()}, *m_stream);
    return downloaded(pixels);
}

std::span<const float> Slicer::castToHost(const Casting& casting, const Region& pixels) {
    const BufferView colours = m_onDevice.resize(16 * pixels.texels());
    m_caster->cast(casting, pixels, {.pixels = colours.as<float>().data()});
    return downloaded(colours);
}

std::span<const float> Slicer::downloaded(const BufferView& pixels) {
    m_onHost.resize(pixels.size());
    m_stream->recorder().record({ActivityKind::Download, "downloading a view", pixels.size()},
                                [&] { copyAsync(pixels, m_onHost.view(), *m_stream); });
    m_stream->synchronise();
    return m_onHost.view().as<float>();
}

}  // namespace texelscope::cuda
