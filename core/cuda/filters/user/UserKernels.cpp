#include "core/cuda/filters/user/UserKernels.h"

#include "core/cuda/filters/user/KernelCompiler.h"

namespace texelscope::cuda {

cudaLibrary_t UserKernels::libraryOf(const std::shared_ptr<const KernelSource>& source) {
    m_stream->device().use();
    m_loaded.remove_if([](const Loaded& loaded) { return loaded.source.expired(); });
    for (const Loaded& loaded : m_loaded)
        if (loaded.source.lock() == source) return loaded.library.get();
    const cudaDeviceProp& device = m_stream->device().properties();
    KernelTarget target{(10 * device.major) + device.minor};
    check(cudaDriverGetVersion(&target.driverVersion), "asking for the driver's version");
    Loaded loaded{source, compileKernel(*source, target)};
    check(cudaLibraryLoadData(loaded.library.receiver(), loaded.code.data(), nullptr, nullptr, 0, nullptr,
                              nullptr, 0),
          "loading your kernel");
    return m_loaded.emplace_back(std::move(loaded)).library.get();
}

void UserKernels::run(const UserKernel& kernel, const OperationArgs& job) {
    auto* const library = libraryOf(kernel.source);
    cudaKernel_t function = nullptr;
    check(cudaLibraryGetKernel(&function, library, userKernelName), "loading your kernel");
    for (std::size_t index = 0; const std::string& name : kernel.source->parameters) {
        void* place = nullptr;
        float argument = kernel.arguments.at(index++);
        check(cudaLibraryGetGlobal(&place, nullptr, library, name.c_str()),
              "looking for the parameter " + name);
        copyAsync({&argument, sizeof argument}, {place, sizeof argument}, *m_stream);
    }

    const DeviceStorage& in = DeviceStorage::of(*job.in().storage);
    std::vector<cudaTextureObject_t> textures;
    for (const DeviceStorage::Part& part : in.parts()) textures.push_back(part.texture.value().get());
    const BufferView listed(textures.data(), std::ssize(std::as_bytes(std::span(textures))));
    copyAsync(listed, m_textures.resize(listed.size()), *m_stream);

    UserSampler sampler{.parts = m_textures.view().as<cudaTextureObject_t>().data(),
                        .size = in.shape().size.as<int>(),
                        .channels = static_cast<int>(in.shape().channels),
                        .spacing = kernel.spacing,
                        .dimensions = static_cast<int>(in.parts().front().kind()),
                        .border = static_cast<int>(kernel.border.mode),
                        .fill = static_cast<float>(kernel.border.fill)};
    Int3 begin = job.region.begin.as<int>();
    Int3 end = job.region.end.as<int>();
    for (; sampler.channel < sampler.channels; ++sampler.channel) {
        job.task.throwIfCancelled();
        const DeviceStorage::Part& part = DeviceStorage::of(*job.out).partOf(sampler.channel);
        cudaSurfaceObject_t surface = part.surface.value().get();
        auto lanes = static_cast<int>(part.texel().channels);
        std::array<void*, 5> arguments{&sampler, &begin, &end, &surface, &lanes};
        m_stream->recorder().launch({.name = "running your kernel", .bytes = 8 * job.region.texels()},
                                    function, LaunchShape::covering(job.region.size()), arguments.data());
        awaitLaunch(*kernel.source);
    }
}

void UserKernels::awaitLaunch(const KernelSource& source) const {
    cudaError_t status = cudaSuccess;
    KernelWatch::instance().wait(source.path, [&, stream = m_stream->get()] {
        return (status = cudaStreamQuery(stream)) == cudaErrorNotReady;
    });
    try {
        check(status, "running it");
    } catch (const DeviceLost& error) {
        KernelWatch::instance().blame(source.path, error.what());
    }
}

}  // namespace texelscope::cuda
