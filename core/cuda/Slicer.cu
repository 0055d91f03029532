#include "core/cuda/Slicer.h"

#include "core/cuda/Launch.cuh"
#include "core/cuda/Texels.cuh"

#include <cuda_gl_interop.h>

namespace texelscope::cuda {
namespace {

/// Where pixels go: a surface, or else linear memory.
struct PixelTarget {
    cudaSurfaceObject_t surface = 0;
    float* pixels = nullptr;
};

template <class T>
__global__ void sliceKernel(const __grid_constant__ std::array<ChannelTexture, 4> channels,
                            SliceSampler sampler, Box pixels, PixelTarget target) {
    const int lanes = sampler.slice.lanes;
    forEachTexel(pixels, [&](const Int3& pixel) {
        float4 values{};
#pragma unroll 1
        for (int lane = lanes - 1; lane >= 0; --lane)
            values = {sampler.pixel(ArrayTexels<T>{channels[lane]}, pixel.x, pixel.y), values.x, values.y,
                      values.z};
        if (target.pixels == nullptr)
            FloatSurface{target.surface, lanes, 2}.write(values, pixel);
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
        channels.at(lane) = arrays.channel(slice.channels.at(lane));
    const Region pixels = Region::whole({slice.width, slice.height, 1});
    visitFetched(arrays.shape().type, [&]<class T>() {
        launch("drawing a slice", sliceKernel<T>, LaunchShape::covering(pixels.size()), stream, channels,
               SliceSampler(slice, arrays.shape().size, image.rescale), Box(pixels), target);
    });
}

class RegisteredTexture final : public SharedTexture {
public:
    explicit RegisteredTexture(unsigned int texture) {
        check(cudaGraphicsGLRegisterImage(m_resource.receiver(), texture, GL_TEXTURE_2D,
                                          cudaGraphicsRegisterFlagsSurfaceLoadStore |
                                              cudaGraphicsRegisterFlagsWriteDiscard),
              "registering an OpenGL texture");
    }

    cudaGraphicsResource_t get() const { return m_resource.get(); }

private:
    Handle<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> m_resource;
};

/// Keeps textures from OpenGL for as long as it lasts.
class Mapping {
public:
    Mapping(std::vector<cudaGraphicsResource_t> resources, const Stream& stream)
        : m_resources(std::move(resources)), m_stream(stream.get()) {
        check(cudaGraphicsMapResources(static_cast<int>(m_resources.size()), m_resources.data(), m_stream),
              "mapping OpenGL textures");
    }
    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;
    ~Mapping() {
        cudaGraphicsUnmapResources(static_cast<int>(m_resources.size()), m_resources.data(), m_stream);
    }

    /// It may be another array at every map.
    cudaArray_t array(std::size_t index) const {
        cudaArray_t array = nullptr;
        check(cudaGraphicsSubResourceGetMappedArray(&array, m_resources.at(index), 0, 0),
              "mapping an OpenGL texture");
        return array;
    }

private:
    std::vector<cudaGraphicsResource_t> m_resources;
    cudaStream_t m_stream;
};

}  // namespace

std::unique_ptr<SharedTexture> Slicer::share(unsigned int texture) {
    m_stream->device().use();
    std::array<int, 16> devices{};
    unsigned int count = 0;
    const bool known =
        cudaGLGetDevices(&count, devices.data(), devices.size(), cudaGLDeviceListAll) == cudaSuccess;
    cudaGetLastError();
    if (!known || std::count(devices.begin(), devices.begin() + count, m_stream->device().index()) == 0)
        throw DeviceError("OpenGL is not running on the GPU that computes.");
    return std::make_unique<RegisteredTexture>(texture);
}

void Slicer::draw(std::span<const Drawing> drawings) {
    std::vector<cudaGraphicsResource_t> resources;
    for (const Drawing& drawing : drawings)
        resources.push_back(dynamic_cast<const RegisteredTexture&>(*drawing.target).get());
    std::vector<Surface> surfaces;
    {
        const Mapping mapping(std::move(resources), *m_stream);
        for (const Drawing& drawing : drawings) {
            const Surface& surface = surfaces.emplace_back(mapping.array(surfaces.size()));
            launchSlice(drawing.image, drawing.slice, {.surface = surface.get()}, *m_stream);
        }
    }
    check(cudaGetLastError(), "unmapping OpenGL textures");
    m_stream->synchronise();
}

std::span<const float> Slicer::drawToHost(const Operand& image, const Slice& slice) {
    const BufferView pixels = m_onDevice.resize(std::int64_t{4} * slice.width * slice.height * slice.lanes);
    launchSlice(image, slice, {.pixels = pixels.as<float>().data()}, *m_stream);
    copyAsync(pixels, m_onHost.resize(pixels.size()), *m_stream);
    m_stream->synchronise();
    return m_onHost.view().as<float>();
}

}  // namespace texelscope::cuda
