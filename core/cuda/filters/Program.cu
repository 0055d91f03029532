#include "core/cuda/filters/Operations.h"
#include "core/cuda/filters/ProgramMemory.cuh"
#include "core/kernels/filters/ProgramMachine.h"
#include <bit>

namespace texelscope::cuda {
namespace {

constexpr int programThreads = 128;

/// A program in global memory.
struct StoredCode {
    constexpr std::span<const Instruction> instructions() const { return listed; }

    std::span<const Instruction> listed;
    const DeviceLeaf* leaves;
};

/// A short program as a kernel's argument. All threads of a warp decode it together, and wait for no memory.
struct ShortCode {
    constexpr std::span<const Instruction> instructions() const { return {listed.data(), count}; }

    std::array<Instruction, 32> listed;
    std::size_t count;
    std::array<DeviceLeaf, 3> leaves;
};

template <class Real, class Code>
__global__ void __launch_bounds__(programThreads, 8)
    programKernel(const __grid_constant__ ProgramJob job, const __grid_constant__ Code code) {

    using Memory = ThreadMemory<Real>;
    Memory memory(job, &code.leaves[0], sharedMemory<uint4>());
    if (!memory.hasWork()) return;
    ProgramMachine<Real, Memory::lanes, Memory> machine(memory);
    memory.write(machine.run(code.instructions()));
}

DeviceLeaf deviceLeafOf(const Program& program, const ProgramLeaf& leaf, const OperationArgs& job,
                        const DeviceStorage::Part& result) {
    const Operand& input = job.inputs.at(leaf.input);
    const ImageShape& shape = input.storage->shape();
    const ScalarType type = program.accessType(shape.type);
    const auto channelOf = [&](int index) {
        return leaf.channels.at(result.firstChannel + std::min(index, result.channels - 1));
    };
    const auto reader = [&](int index) {
        return ValueReader(*input.storage, channelOf(index), {}, {type, input.rescale, type});
    };

    const DeviceStorage::Part& part = DeviceStorage::of(*input.storage).partOf(channelOf(0));
    const auto channels = static_cast<int>(result.texel().channels);
    const ArrayKind kind = part.kind();
    DeviceLeaf made{.readers = {reader(0), reader(1), reader(2), reader(3)},
                    .follows = {shape.size.x > 1 ? 1 : 0, shape.size.y > 1 ? 1 : 0, shape.size.z > 1 ? 1 : 0},
                    .isSimple = kind == ArrayKind::Linear
                                    ? bytesOf(type) <= 4
                                    : (bytesOf(type) <= 4 || program.usesDoubles) &&
                                          (kind == ArrayKind::Volume || kind == ArrayKind::Picture)};
    if (kind == ArrayKind::Linear && channels == 1 && shape.size.x == job.out->shape().size.x) {
        made.rows = ScalarRows(part.linear.channel(channelOf(0) - part.firstChannel), type);
        return made;
    }
    bool isAlike = part.texel().channels == channels && shape.size.x == job.out->shape().size.x;
    for (int lane = 0; lane < 4; ++lane) {
        const int own = lane % channels;
        const int source = own < result.channels ? channelOf(own) - part.firstChannel : own;
        isAlike = isAlike && source >= 0 && source < channels && (source == own || bytesOf(type) <= 4);
        made.isShuffled = made.isShuffled || source != own;
        made.order.at(lane) = lane - own + source;
    }
    if (const std::int64_t bytes = part.texel().texelBytes(); channels == 1 && part.texel().channels > 1 &&
                                                              (bytes == 4 || bytes == 8) &&
                                                              shape.size.x == job.out->shape().size.x) {
        made.isShuffled = false;
        made.pickedBytes = static_cast<int>(bytes);
        made.pickedBit = 8 * bytesOf(type) * (channelOf(0) - part.firstChannel);
    }
    if (isAlike || made.pickedBytes > 0) made.rows = ScalarRows(part, type);
    return made;
}

LaunchShape shapeFor(const Program& program, const ProgramJob& job) {
    const Box& box = job.box;
    constexpr int sharedBytes = 48 << 10;

    const int threadBytes = program.slots * threadWords * static_cast<int>(sizeof(uint4));
    int threads = programThreads;
    while (threads * threadBytes > sharedBytes) threads /= 2;
    const int rows = program.usesDoubles ? ThreadMemory<double>::rows : ThreadMemory<float>::rows;
    const Int3 size = box.end - Int3{box.begin.x & ~3, box.begin.y, box.begin.z};
    // Narrow blocks suit an array's tiles best, if there are rows to fill them. Linear memory wants long
    // runs.
    int down = threads / 4;
    while (job.out.kind == ArrayKind::Linear && down > 1 && threads / down < std::min(32, size.x / 4))
        down /= 2;
    while (down > 1 && down * rows >= 2 * size.y) down /= 2;
    const int across = threads / down;
    return {dim3(divideRoundingUp(size.x, 4 * across), divideRoundingUp(size.y, down * rows), size.z),
            dim3(across, down), static_cast<std::size_t>(threads * threadBytes)};
}

template <class T>
std::int64_t byteCountOf(const std::vector<T>& items) {
    return std::ssize(std::as_bytes(std::span(items)));
}

StoredCode storedCodeOf(std::vector<Instruction> instructions, std::vector<DeviceLeaf> leaves,
                        DeviceBuffer& scratch, const Stream& stream) {
    const BufferView buffer = scratch.resize(byteCountOf(instructions) + byteCountOf(leaves));
    const BufferView first = buffer.part(0, byteCountOf(instructions));
    const BufferView second = buffer.part(first.size(), byteCountOf(leaves));
    copyAsync({instructions.data(), first.size()}, first, stream);
    copyAsync({leaves.data(), second.size()}, second, stream);
    return {first.as<Instruction>(), second.as<DeviceLeaf>().data()};
}

/// Nothing for a program that is too long, or that computes in doubles.
std::optional<ShortCode> shortCodeOf(const Program& program, const std::vector<DeviceLeaf>& leaves) {
    if (program.usesDoubles || leaves.empty()) return std::nullopt;
    ShortCode code{{}, program.instructions.size(), {leaves[0], leaves[0], leaves[0]}};
    if (code.count > code.listed.size() || leaves.size() > code.leaves.size()) return std::nullopt;
    std::ranges::copy(program.instructions, code.listed.begin());
    std::ranges::copy(leaves, code.leaves.begin());
    return code;
}

}  // namespace

void runProgram(const Program& program, const OperationArgs& job, DeviceBuffer& scratch,
                const Stream& stream) {
    const ScalarType type = program.accessType(job.out->shape().type);
    for (const DeviceStorage::Part& part : DeviceStorage::of(*job.out).parts()) {
        job.task.throwIfCancelled();
        std::vector<DeviceLeaf> leaves;
        std::int64_t scalarBytes = bytesOf(type);
        for (const ProgramLeaf& leaf : program.leaves) {
            leaves.push_back(deviceLeafOf(program, leaf, job, part));
            scalarBytes += bytesOf(job.inputs[leaf.input].storage->shape().type);
        }
        const Index3 scalars{part.texel().channels, 1, 1};
        const ProgramJob own{ScalarRows(part, type),
                             traitsOf(type),
                             Box({job.region.begin * scalars, job.region.end * scalars}),
                             std::countr_zero(static_cast<std::uint64_t>(scalars.x)),
                             part.firstChannel,
                             program.corner,
                             static_cast<double>(program.frame)};
        const Purpose purpose{"mapping values", job.region.texels() * part.channels * scalarBytes};
        if (const std::optional<ShortCode> code = shortCodeOf(program, leaves))
            launch(purpose, programKernel<float, ShortCode>, shapeFor(program, own), stream, own, *code);
        else
            launch(purpose,
                   program.usesDoubles ? programKernel<double, StoredCode> : programKernel<float, StoredCode>,
                   shapeFor(program, own), stream, own,
                   storedCodeOf(program.instructions, leaves, scratch, stream));
    }
}

}  // namespace texelscope::cuda
