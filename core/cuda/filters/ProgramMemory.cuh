#pragma once

#include "core/cuda/filters/quads/ScalarRows.cuh"
#include "core/kernels/filters/Program.h"

namespace texelscope::cuda {

// One launch computes one array of the result, with all its channels. A thread takes four scalars in each of
// some rows.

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

__device__ __noinline__ inline double scalarOf(const DeviceLeaf& leaf, Int3 at, int channelBits) {
    return leaf.readers[at.x & ((1 << channelBits) - 1)](Int3{at.x >> channelBits, at.y, at.z} *
                                                         leaf.follows);
}

/// The inputs, the slots and the result of a `ProgramMachine`, for one thread's scalars.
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

}  // namespace texelscope::cuda
