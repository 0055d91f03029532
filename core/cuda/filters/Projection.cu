#include "core/cuda/filters/Channels.cuh"
#include "core/cuda/filters/Operations.h"

namespace texelscope::cuda {
namespace {

using ProjectionJob = ChannelJob<ValueCoding<double>>;

/// The channels that hold the members of a projection's state. A thread reads and writes only its own texel,
/// in that order.
struct StateChannels {
    std::array<ValueReader, 3> readers;
    std::array<ChannelWriter, 3> writers;
};

__global__ void projectionKernel(const __grid_constant__ ProjectionJob job,
                                 const __grid_constant__ StateChannels kept, Projection projection,
                                 int length, bool isFirst) {
    const int members = projection.stateChannels();
    forEachTexel(job.box, [&](const Int3& texel) {
        ProjectionState state;
        if (isFirst)
            state = projection.begunWith(job.in(texel));
        else
            state = {kept.readers[0](texel), members > 1 ? kept.readers[1](texel) : 0,
                     members > 2 ? kept.readers[2](texel) : 0};
        for (int index = isFirst ? 1 : 0; index < length; ++index)
            projection.add(state, job.in(texel + (projection.step() * index)));
        kept.writers[0].write(job.in.coding, state.value, texel);
        if (members > 1) kept.writers[1].write(job.in.coding, state.count, texel);
        if (members > 2) kept.writers[2].write(job.in.coding, state.spread, texel);
    });
}

}  // namespace

void project(const Projection& projection, const OperationArgs& job, const Stream& stream) {
    const ImageShape& input = job.in().storage->shape();
    const ScalarType result = projection.accessType(job.out->shape().type);
    const LaunchShape shape = LaunchShape::covering(job.region.size());
    for (int channel = 0; channel < input.channels; ++channel) {
        job.task.throwIfCancelled();
        const ProjectionJob own(job, channel, {},
                                {projection.accessType(input.type), job.in().rescale, result});
        const std::int64_t length = projection.lengthIn(input.size);
        const int members = projection.stateChannels();
        const auto indexOf = [&](int member) { return (channel * members) + std::min(member, members - 1); };
        const auto reader = [&](int member) {
            return ValueReader(*job.out, indexOf(member), {}, {result, {}, result});
        };
        const auto writer = [&](int member) { return ChannelWriter(*job.out, indexOf(member)); };
        launch({"projecting", job.region.texels() * length * bytesOf(input.type)}, projectionKernel, shape,
               stream, own, {{reader(0), reader(1), reader(2)}, {writer(0), writer(1), writer(2)}},
               projection, static_cast<int>(length), job.pass == 0);
    }
}

}  // namespace texelscope::cuda
