#include "core/cpu/Lanes.h"
#include "core/cpu/filters/HostOperations.h"
#include "core/cpu/filters/Rows.h"
#include "core/data/VisitScalar.h"
#include "core/kernels/filters/ProgramMachine.h"
#include <tbb/parallel_for.h>

namespace texelscope {
namespace {

constexpr int programLanes = 128;

/// A program's view of some texels of one row and channel.
template <class Real>
struct RowMemory {
    using Values = std::array<Real, programLanes>;

    void load(int index, Values& values) const {
        const ProgramLeaf& leaf = program->leaves[index];
        const auto& [storage, rescale] = job->inputs[leaf.input];
        const Index3& size = storage->shape().size;
        const Index3 own{size.x > 1 ? first.x : 0, size.y > 1 ? first.y : 0, size.z > 1 ? first.z : 0};
        ScalarRun run = ScalarRun::ofChannel(*storage, leaf.channels[channel], own, size.x > 1 ? count : 1);
        run.type = program->accessType(run.type);
        readRun(run, ValueCoding<Real>(run.type, rescale, run.type), values.data());
        if (size.x == 1) values.fill(Real(values.front()));
    }

    void loadIndex(int axis, Values& values) const {
        std::int64_t start = program->frame;
        if (axis == Program::channelAxis) start = channel;
        if (axis < Program::channelAxis) start = program->corner[axis] + first[axis];
        for (int lane = 0; lane < programLanes; ++lane)
            values[lane] = static_cast<Real>(start + (axis == 0 ? lane : 0));
    }

    void store(int slot, const Values& values) { slots[slot] = values; }
    void recall(int slot, Values& values) const { values = slots[slot]; }

    /// Stores the values. For an integer type, the program has already rounded and clamped them.
    void write(const Values& values) const {
        const ScalarRun run = ScalarRun::ofChannel(*job->out, channel, first, count);
        const ScalarType type = program->accessType(run.type);
        if (std::is_same_v<Real, float> && type == ScalarType::Float32 && run.stride == 1) {
            std::memcpy(run.first, values.data(), count * sizeof(Real));
            return;
        }
        visitScalar(type, [&]<class T>() {
            for (std::int64_t lane = 0; lane < run.count; ++lane) {
                if constexpr (std::is_integral_v<T> && sizeof(T) == 8)
                    storeScalar(run.first, lane * run.stride,
                                static_cast<T>(bitsOf(values[lane], traitsOf(type))));
                else
                    storeScalar(run.first, lane * run.stride, T(static_cast<Arithmetic<T>>(values[lane])));
            }
        });
    }

    const Program* program;
    const OperationArgs* job;
    std::vector<Values> slots;
    Index3 first;
    std::int64_t count = 0;
    int channel = 0;
};

template <class Real>
WIDEST_VECTORS void runOnSlab(const Program& program, const OperationArgs& job, const Region& slab) {
    RowMemory<Real> memory{&program, &job, std::vector<typename RowMemory<Real>::Values>(program.slots)};
    ProgramMachine<Real, programLanes, RowMemory<Real>> machine(memory);
    Index3& first = memory.first;
    for (first.z = slab.begin.z; first.z < slab.end.z; ++first.z)
        for (first.y = slab.begin.y; first.y < slab.end.y; ++first.y)
            for (first.x = slab.begin.x; first.x < slab.end.x; first.x += programLanes) {
                memory.count = std::min<std::int64_t>(slab.end.x - first.x, programLanes);
                for (memory.channel = 0; memory.channel < job.out->shape().channels; ++memory.channel)
                    memory.write(machine.run(program.instructions));
            }
}

}  // namespace

void applyOnHost(const Program& program, const OperationArgs& job) {
    const std::vector<Region> slabs = splitIntoSlabs(
        job.region, std::max<std::int64_t>((1 << 16) / job.out->shape().channels, programLanes));
    tbb::parallel_for(std::size_t{0}, slabs.size(), [&](std::size_t index) {
        job.task.throwIfCancelled();
        if (program.usesDoubles)
            runOnSlab<double>(program, job, slabs[index]);
        else
            runOnSlab<float>(program, job, slabs[index]);
    });
}

}  // namespace texelscope
