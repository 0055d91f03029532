#include "core/cuda/filters/Channels.cuh"
#include "core/cuda/filters/Operations.h"

namespace texelscope::cuda {
namespace {

/// Writes one channel, which is a component of the looked-up colour, or for `component` −1 a copy.
template <class Coding>
__global__ void colourTableKernel(const __grid_constant__ ChannelJob<Coding> job,
                                  const __grid_constant__ std::array<ChannelReader<Coding>, 3> colours,
                                  const __grid_constant__ TableLookUp lookUp, const Float3* entries,
                                  int component) {
    forEachTexel(job.box, [&](const Int3& texel) {
        if (component < 0) {
            job.write(job.in(texel), texel);
            return;
        }
        const Vector3<typename Coding::Value> stored{colours[0](texel), colours[1](texel), colours[2](texel)};
        job.write(lookUp(entries, stored.template as<float>())[component], texel);
    });
}

}  // namespace

void applyByTexels(const ColourTable& table, const OperationArgs& job, DeviceBuffer& scratch,
                   const Stream& stream) {
    std::vector<Float3> entries = *table.entries;
    const BufferView onHost(entries.data(), std::ssize(std::as_bytes(std::span(entries))));
    copyAsync(onHost, scratch.resize(onHost.size()), stream);
    const Int3& at = table.lookUp.channels;
    job.visitValues([&]<class Coding>(const Coding& coding) {
        const auto readerOf = [&](int channel) {
            return ChannelReader<Coding>(*job.in().storage, channel, {}, coding);
        };
        int channel = 0;
        forEachChannel(job, {}, coding, [&](const ChannelJob<Coding>& own) {
            int component = 2;
            while (component >= 0 && at[component] != channel) --component;
            ++channel;
            launch({"looking up colours", own.bytes}, colourTableKernel<Coding>,
                   LaunchShape::covering(job.region.size()), stream, own,
                   {readerOf(at.x), readerOf(at.y), readerOf(at.z)}, table.lookUp,
                   scratch.view().as<Float3>().data(), component);
        });
    });
}

}  // namespace texelscope::cuda
