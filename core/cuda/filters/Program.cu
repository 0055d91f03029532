#include "core/cuda/filters/Operations.h"
#include "core/cuda/filters/ScalarRows.cuh"
#include "core/kernels/ProgramMachine.h"
#include <bit>

namespace texelscope::cuda {
namespace {

// One launch computes one array of the result, with all its channels. A thread takes four scalars in each of
// some rows.

constexpr int programThreads = 128;
/// The 16-byte words that a thread's accumulator, or one of its slots, takes.
constexpr int threadWords = 4;

struct DeviceLeaf {
    /// The quick way to read an input whose rows are laid out as the result's.
    ScalarRows rows;
    /// A reader for each of the array's channels, for an input that cannot be read as rows.
    std::array<ValueReader, 4> readers;
    /// The input's step for each step of the result: 1 along each axis, or 0 where the input is broadcast.
    Int3 follows;
    /// Whether a quad's scalars come in another order than the result's, and which of them each lane then
    /// takes.
    bool isShuffled = false;
    std::array<int, 4> order{};
    /// The bytes of the input's texel, if the result's array has one channel and that is picked from a texel
    /// of 4 or 8 bytes, and the first bit of that channel.
    int pickedBytes = 0;
    int pickedBit = 0;
    /// Whether the input is a picture or a volume, and the program computes in numbers as wide as its
    /// scalars.
    bool isSimple = false;
};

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

struct ProgramJob {

    ScalarRows out;
    ScalarTraits type;
    /// The box to compute, counted in scalars along x.
    Box box;
    /// A texel of the array has 2 to the power of this many scalars.
    int channelBits = 0;
    int firstChannel = 0;
    Int3 corner;
    double frame = 0;
};

__device__ __noinline__ double scalarOf(const DeviceLeaf& leaf, Int3 at, int channelBits) {
    return leaf.readers[at.x & ((1 << channelBits) - 1)](Int3{at.x >> channelBits, at.y, at.z} *
                                                         leaf.follows);
}

template <class Real>
class ThreadMemory {
public:
    static constexpr int rows = threadWords * sizeof(std::uint32_t) / sizeof(Real);
    static constexpr int lanes = 4 * rows;
    using Values = std::array<Real, lanes>;

    __device__ ThreadMemory(const ProgramJob& job, const DeviceLeaf* leaves, uint4* slots)
        : m_job(&job), m_leaves(leaves), m_slots(slots + (threadIdx.x + (threadIdx.y * blockDim.x))),
          m_first{(job.box.begin.x & ~3) + (4 * static_cast<int>(linearThread())),
                  job.box.begin.y + static_cast<int>((blockIdx.y * blockDim.y * rows) + threadIdx.y),
                  job.box.begin.z + static_cast<int>(blockIdx.z)} {}

    __device__ bool hasWork() const { return m_first.x < m_job->box.end.x && m_first.y < m_job->box.end.y; }

    __device__ void load(int index, Values& values) const {
        const DeviceLeaf& leaf = m_leaves[index];
        const ScalarRows source = leaf.rows;
        if (!source.movesQuads || !hasWholeQuads()) {
            gather(leaf, values);
            return;
        }
        const auto placeOfRow = [&](int row) {
            return placeOf(4 * row) * Int3{1, leaf.follows.y, leaf.follows.z};
        };
        const ValueCoding<double>& coding = leaf.readers[0].coding;
        if (sizeof(Real) == 8 && source.bytes == 8) {
            const auto bits = sameBits<std::array<std::uint64_t, lanes>>(source.readEach<uint4, 2 * rows>(
                2 * rows, [&](int index) { return placeOfRow(index / 2) + Int3{2 * (index % 2), 0, 0}; }, 8));
            UNROLL for (int lane = 0; lane < lanes; ++lane) values[lane] =
                static_cast<Real>(coding.decode(bits[lane]));
            return;
        }
        std::array<std::uint32_t, lanes> bits = widened(
            source, leaf.pickedBytes > 0 ? pickedBits(leaf, placeOfRow) : readBits(source, placeOfRow));
        if (leaf.isShuffled) {
            const std::array<int, 4> order = leaf.order;
            const auto quads = sameBits<std::array<uint4, rows>>(bits);
            UNROLL for (int lane = 0; lane < lanes; ++lane) bits[lane] =
                laneOf(quads[lane / 4], order[lane % 4]);
        }
        decode(coding, bits, values);
    }

    __device__ void loadIndex(int axis, Values& values) const {
        UNROLL for (int lane = 0; lane < lanes; ++lane) {
            const Int3 at = placeOf(lane);
            const Int3 texel = m_job->corner + Int3{at.x >> m_job->channelBits, at.y, at.z};
            const int channel = m_job->firstChannel + (at.x & ((1 << m_job->channelBits) - 1));
            const int across = axis == 1 ? texel.y : texel.z;
            const int own = axis == 0 ? texel.x : channel;
            const int index = axis == 1 || axis == 2 ? across : own;
            values[lane] = static_cast<Real>(axis == Program::frameAxis ? m_job->frame : index);
        }
    }

    __device__ void store(int slot, const Values& values) const {
        const auto words = sameBits<std::array<uint4, threadWords>>(values);
        UNROLL for (int word = 0; word < threadWords; ++word) wordOf(slot, word) = words[word];
    }

    __device__ void recall(int slot, Values& values) const {
        std::array<uint4, threadWords> words{};
        UNROLL for (int word = 0; word < threadWords; ++word) words[word] = wordOf(slot, word);
        values = sameBits<Values>(words);
    }

    __device__ void write(const Values& values) const {
        const ScalarTraits& type = m_job->type;
        if (sizeof(Real) == 8 && type.bytes == 8)
            writeAs(bitsBy(values, [&](Real value) { return bitsOf(value, type); }));
        else
            writeAs(narrowBitsOf(values));
    }

private:
    /// The position of a lane's scalar. A row past the end of the box repeats the last.
    __device__ Int3 placeOf(int lane) const {
        return {m_first.x + (lane % 4), min(rowOf(lane / 4), m_job->box.end.y - 1), m_first.z};
    }
    __device__ int rowOf(int row) const { return m_first.y + (row * static_cast<int>(blockDim.y)); }
    __device__ bool hasWholeQuads() const {
        return m_first.x >= m_job->box.begin.x && m_first.x + 4 <= m_job->box.end.x;
    }
    __device__ uint4& wordOf(int slot, int word) const {
        const unsigned int index = ((slot * threadWords) + word) * blockDim.x * blockDim.y;
        return m_slots[index];
    }

    /// Reads a quad of each row.
    template <class PlaceOf>
    __device__ static std::array<std::uint32_t, lanes> readBits(const ScalarRows& source,
                                                                const PlaceOf& placeOfRow) {
        std::array<QuadBits<std::uint32_t>, rows> quads{};
        const auto unpack = [&](const auto& words) {
            UNROLL for (int row = 0; row < rows; ++row) quads[row] = unpacked(words[row]);
        };
        if (source.bytes == 4)
            unpack(source.readEach<uint4, rows>(rows, placeOfRow));
        else if (source.bytes == 2)
            unpack(source.readEach<uint2, rows>(rows, placeOfRow));
        else
            unpack(source.readEach<unsigned int, rows>(rows, placeOfRow));
        return sameBits<std::array<std::uint32_t, lanes>>(quads);
    }

    /// Reads four whole texels of each row, and keeps one channel of them.
    template <class PlaceOf>
    __device__ static std::array<std::uint32_t, lanes> pickedBits(const DeviceLeaf& leaf,
                                                                  const PlaceOf& placeOfRow) {
        std::array<std::uint32_t, lanes> bits{};
        if (leaf.pickedBytes == 4) {
            bits = sameBits<decltype(bits)>(leaf.rows.readEach<uint4, rows>(rows, placeOfRow));
        } else {
            const auto texels = sameBits<std::array<uint2, lanes>>(leaf.rows.readEach<uint4, 2 * rows>(
                2 * rows, [&](int index) { return placeOfRow(index / 2) + Int3{2 * (index % 2), 0, 0}; }, 8));
            UNROLL for (int lane = 0; lane < lanes; ++lane) bits[lane] =
                leaf.pickedBit < 32 ? texels[lane].x : texels[lane].y;
        }
        const std::uint32_t mask = ~0U >> (32 - (8 * leaf.rows.bytes));
        UNROLL for (std::uint32_t& own : bits) own = (own >> (leaf.pickedBit % 32)) & mask;
        return bits;
    }

    /// The bits of the type that a texture unit widens scalars to.
    __device__ static std::array<std::uint32_t, lanes> widened(const ScalarRows& source,
                                                               std::array<std::uint32_t, lanes> bits) {
        if (source.type == ScalarType::Float16) {
            UNROLL for (std::uint32_t& own : bits) own =
                sameBits<std::uint32_t>(__half2float(__ushort_as_half(own)));
        } else if (source.signBit != 0) {
            UNROLL for (std::uint32_t& own : bits) own = (own ^ source.signBit) - source.signBit;
        }
        return bits;
    }

    /// Reads a leaf with a fetch for each scalar.
    // NOLINTNEXTLINE(readability-function-cognitive-complexity): its loops are all unrolled.
    __device__ void gather(const DeviceLeaf& leaf, Values& values) const {
        const int channelBits = m_job->channelBits;
        if (!leaf.isSimple) {
            UNROLL for (int lane = 0; lane < lanes; ++lane) values[lane] =
                static_cast<Real>(scalarOf(leaf, placeOf(lane), channelBits));
            return;
        }
        std::array<std::uint32_t, lanes> bits{};
        std::array<std::uint32_t, lanes> highBits{};
        const bool isWide = sizeof(Real) == 8 && leaf.readers[0].isWide;
        UNROLL for (int lane = 0; lane < 4; ++lane) {
            const ChannelTexture& channel = leaf.readers[lane & ((1 << channelBits) - 1)].channel;
            if (channel.kind == ArrayKind::Linear) {
                const Int3 top = placeOf(lane);
                const auto column = linearColumn<rows>(
                    channel.linear, channel.lane, Int3{top.x >> channelBits, top.y, top.z} * leaf.follows,
                    static_cast<int>(blockDim.y));
                UNROLL for (int row = 0; row < rows; ++row) bits[(4 * row) + lane] = column[row];
                continue;
            }
            std::array<uint4, rows> texels{};
            UNROLL for (int row = 0; row < rows; ++row) {
                const Int3 at = placeOf((4 * row) + lane);
                const auto [x, y, z] = Int3{at.x >> channelBits, at.y, at.z} * leaf.follows;
                texels[row] = channel.kind == ArrayKind::Volume
                                  ? tex3D<uint4>(channel.texture, centreOf(x), centreOf(y), centreOf(z))
                                  : tex2D<uint4>(channel.texture, centreOf(x), centreOf(y));
            }
            UNROLL for (int row = 0; row < rows; ++row) {
                bits[(4 * row) + lane] = laneOf(texels[row], isWide ? 2 * channel.lane : channel.lane);
                highBits[(4 * row) + lane] = channel.lane == 0 ? texels[row].y : texels[row].w;
            }
        }
        const ValueCoding<double>& coding = leaf.readers[0].coding;
        if constexpr (sizeof(Real) == 8) {
            if (isWide) {
                UNROLL for (int lane = 0; lane < lanes; ++lane) values[lane] =
                    coding.decode(sameBits<std::uint64_t>(uint2{bits[lane], highBits[lane]}));
                return;
            }
        }
        decode(coding, bits, values);
    }

    __device__ static void decode(const ValueCoding<double>& coding,
                                  const std::array<std::uint32_t, lanes>& bits, Values& values) {
        const auto each = [&](const auto& valueOf) {
            UNROLL for (int lane = 0; lane < lanes; ++lane) values[lane] =
                static_cast<Real>(valueOf(bits[lane]));
        };
        if (!coding.isPlain && sizeof(Real) == 4 && coding.scalesInFloats && coding.kind != ScalarKind::Float)
            each([&](std::uint32_t own) {
                return fmaf(static_cast<float>(static_cast<std::int32_t>(own)), coding.slope,
                            coding.intercept);
            });
        else if (!coding.isPlain)
            each([&](std::uint32_t own) { return coding.decode(own); });
        else if (coding.kind == ScalarKind::Float)
            each([](std::uint32_t own) { return sameBits<float>(own); });
        else if (coding.kind == ScalarKind::Signed)
            each([](std::uint32_t own) { return static_cast<std::int32_t>(own); });
        else
            each([](std::uint32_t own) { return own; });
    }

    template <class Encode>
    __device__ static auto bitsBy(const Values& values, const Encode& encode) {
        std::array<QuadBits<decltype(encode(Real()))>, rows> bits{};
        UNROLL for (int lane = 0; lane < lanes; ++lane) bits[lane / 4][lane % 4] = encode(values[lane]);
        return bits;
    }

    /// For a type of integers, the program has made the values whole, and brought them into range.
    __device__ auto narrowBitsOf(const Values& values) const {
        const ScalarTraits& type = m_job->type;
        if (type.type == ScalarType::Float32)
            return bitsBy(values,
                          [](Real value) { return sameBits<std::uint32_t>(static_cast<float>(value)); });
        if (type.kind == ScalarKind::Float)
            return bitsBy(values, [](Real value) {
                return std::uint32_t{__half_as_ushort(__float2half_rn(static_cast<float>(value)))};
            });
        // Adding this constant leaves an integer in the low bits, and is quicker than a conversion.
        if constexpr (sizeof(Real) == 4)
            return bitsBy(values, [](float value) { return sameBits<std::uint32_t>(value + 0x1.8p23F); });
        else
            return bitsBy(values, [](double value) {
                return static_cast<std::uint32_t>(sameBits<std::uint64_t>(value + 0x1.8p52));
            });
    }

    template <class Bits>
    __device__ void writeAs(const std::array<QuadBits<Bits>, rows>& bits) const {
        const Box& box = m_job->box;
        const ScalarRows& out = m_job->out;
        const auto writeRows = [&](const auto& writeRow) {
            UNROLL for (int row = 0; row < rows; ++row) if (rowOf(row) < box.end.y)
                writeRow(bits[row], Int3{m_first.x, rowOf(row), m_first.z});
        };
        if (!out.movesQuads || !hasWholeQuads())
            writeRows([&](const QuadBits<Bits>& quad, const Int3& at) {
                UNROLL for (int lane = 0; lane < 4;
                            ++lane) if (at.x + lane >= box.begin.x && at.x + lane < box.end.x)
                    out.writeScalar(quad[lane], at + Int3{lane, 0, 0});
            });
        else if constexpr (sizeof(Bits) == 8)
            writeRows([&](const QuadBits<Bits>& quad, const Int3& at) {
                const auto [first, second] = sameBits<std::array<uint4, 2>>(quad);
                out.writeQuad(first, at, 8);
                out.writeQuad(second, at + Int3{2, 0, 0}, 8);
            });
        else if (out.bytes == 4)
            writeRows([&](const QuadBits<Bits>& quad, const Int3& at) {
                out.writeQuad(sameBits<uint4>(quad), at);
            });
        else if (out.bytes == 2)
            writeRows(
                [&](const QuadBits<Bits>& quad, const Int3& at) { out.writeQuad(packedShorts(quad), at); });
        else
            writeRows(
                [&](const QuadBits<Bits>& quad, const Int3& at) { out.writeQuad(packedBytes(quad), at); });
    }

    const ProgramJob* m_job;
    const DeviceLeaf* m_leaves;
    uint4* m_slots;
    Int3 m_first;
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
