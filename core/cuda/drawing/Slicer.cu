#include "core/cuda/drawing/Slicer.h"

#include "core/cuda/Launch.cuh"
#include "core/cuda/drawing/GlRegistration.h"
#include "core/cuda/memory/Texels.cuh"

namespace texelscope::cuda {
namespace {

template <class T, SliceKind Kind, bool IsEven = false>
__global__ void sliceKernel(const __grid_constant__ std::array<ChannelTexture, 4> channels,
                            const __grid_constant__ SliceSampler sampler, Box pixels, PixelTarget target) {
    const int lanes = sampler.slice.lanes;
    forEachTexel(pixels, [&](const Int3& pixel) {
        float4 values{};
#pragma unroll 1
        for (int lane = lanes - 1; lane >= 0; --lane)
            values = {
                sampler.pixel<Kind, IsEven>(ArrayTexels<T, false>{channels[lane]}, lane, pixel.x, pixel.y),
                values.x, values.y, values.z};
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

void launchSlice(const Operand& image, const Slice& slice, const PixelTarget& target, UnevenTable& uneven,
                 const Stream& stream) {
    const DeviceStorage& arrays = DeviceStorage::of(*image.storage);
    std::array<ChannelTexture, 4> channels;
    for (int lane = 0; lane < slice.lanes; ++lane)
        channels.at(lane) = arrays.channel(std::max(slice.channels.at(lane), 0));
    const Region pixels = Region::whole({slice.width, slice.height, 1});
    SliceSampler sampler(slice, arrays.shape().size, image.rescale);
    uneven.upload(sampler.slice.uneven);
    visitFetched(arrays.shape().type, [&]<class T>() {
        const bool isEven = slice.uneven.isEven();
        const std::array kernels{
            isEven ? sliceKernel<T, SliceKind::Linear, true> : sliceKernel<T, SliceKind::Linear>,
            isEven ? sliceKernel<T, SliceKind::Cubic, true> : sliceKernel<T, SliceKind::Cubic>,
            sliceKernel<T, SliceKind::Slab>};
        launch({"drawing a slice", 4 * pixels.texels() * slice.lanes},
               kernels.at(static_cast<std::size_t>(sampler.kind())), LaunchShape::covering(pixels.size()),
               stream, channels, sampler, Box(pixels), target);
    });
}

const GlRegistration& targetOf(const Interop::Drawing& drawing) {
    return dynamic_cast<const GlRegistration&>(*drawing.target);
}

}  // namespace

std::unique_ptr<SharedResource> Slicer::share(unsigned int name, GlKind kind) {
    return std::make_unique<GlRegistration>(m_stream->device(), name, kind);
}

void Slicer::whileMapped(std::vector<cudaGraphicsResource_t> resources,
                         const std::function<void()>& work) const {
    {
        const GlMapping mapping(std::move(resources), *m_stream);
        work();
    }
    check(cudaGetLastError(), "giving OpenGL its memory back");
    m_stream->synchronise();
}

void Slicer::draw(std::span<const Drawing> drawings) {
    std::vector<cudaGraphicsResource_t> resources;
    for (const Drawing& drawing : drawings)
        if (std::ranges::find(resources, targetOf(drawing).get()) == resources.end())
            resources.push_back(targetOf(drawing).get());
    if (resources.empty()) return;
    std::map<std::tuple<const SharedResource*, int, int>, Surface> surfaces;
    whileMapped(std::move(resources), [&] {
        for (const Drawing& drawing : drawings) {
            const PatchPlace& place = drawing.place;
            const Surface& surface =
                surfaces
                    .try_emplace({drawing.target, place.face, place.level},
                                 GlMapping::array(targetOf(drawing), place.face, place.level))
                    .first->second;
            launchSlice(drawing.image, drawing.slice, {surface.get(), {place.x, place.y, 0}}, m_uneven,
                        *m_stream);
        }
    });
}

void Slicer::cast(const RayCastJob& rayJob, std::span<const Region> slabs, SharedResource& target) {
    const auto& texture = dynamic_cast<const GlRegistration&>(target);
    std::optional<Surface> surface;
    whileMapped({texture.get()}, [&] {
        surface.emplace(GlMapping::array(texture, 0, 0));
        for (const Region& slab : slabs) m_caster->cast(rayJob, slab, {surface->get()});
    });
}

void Slicer::trace(const Tracing& tracing, SharedResource& target) {
    const auto& buffer = dynamic_cast<const GlRegistration&>(target);
    whileMapped({buffer.get()}, [&] {
        m_fields->trace(
            tracing,
            GlMapping::buffer(buffer).part(0, 16 * tracing.paths.vertices()).as<PathVertex>().data());
    });
}

std::span<const PathVertex> Slicer::traceToHost(const Tracing& tracing) {
    const BufferView vertices = m_onDevice.resize(16 * tracing.paths.vertices());
    m_fields->trace(tracing, vertices.as<PathVertex>().data());
    return downloaded(vertices).as<PathVertex>();
}

std::span<const float> Slicer::drawToHost(const Operand& image, const Slice& slice) {
    const BufferView pixels = m_onDevice.resize(std::int64_t{4} * slice.width * slice.height * slice.lanes);
    launchSlice(image, slice, {.pixels = pixels.as<float>().data()}, m_uneven, *m_stream);
    return downloaded(pixels).as<float>();
}

std::span<const float> Slicer::castToHost(const RayCastJob& rayJob, const Region& pixels) {
    const BufferView colours = m_onDevice.resize(16 * pixels.texels());
    m_caster->cast(rayJob, pixels, {.pixels = colours.as<float>().data()});
    return downloaded(colours).as<float>();
}

BufferView Slicer::downloaded(const BufferView& drawn) {
    m_onHost.resize(drawn.size());
    m_stream->recorder().record({ActivityKind::Download, "downloading a view", drawn.size()},
                                [&] { copyAsync(drawn, m_onHost.view(), *m_stream); });
    m_stream->synchronise();
    return m_onHost.view();
}

}  // namespace texelscope::cuda
