#pragma once

#include "core/cuda/filters/ScalarRows.cuh"
#include <bit>

namespace texelscope::cuda {

// Kernels that take all the channels of an array at once see rows of scalars, and move them four at a time.
// Positions along x count scalars. A sector of an array holds 16 bytes of each of two rows, so a warp always
// takes eight quads in each of four rows.

constexpr int tileThreads = 256;

template <class Value>
using Four = std::array<Value, 4>;

/// Whether an operation's input and result have scalars of up to 32 bits.
inline bool hasNarrowScalars(const OperationArgs& job) {
    return std::max(bytesOf(job.in().storage->shape().type), bytesOf(job.out->shape().type)) <= 4;
}

constexpr int roundedUp(int value, int multiple) {
    return divideRoundingUp(value, multiple) * multiple;
}

/// Divides by a multiplication, which is exact while the dividend times the divisor is under 2³¹.
class SmallDivisor {
public:
    constexpr explicit SmallDivisor(int divisor)
        : m_divisor(divisor), m_factor(((1U << 31U) / divisor) + 1) {}

    /// The quotient and the remainder.
    __device__ int2 divide(int dividend) const {
        const auto quotient = static_cast<int>(__umulhi(2 * dividend, m_factor));
        return {quotient, dividend - (quotient * m_divisor)};
    }
    constexpr int get() const { return m_divisor; }

private:
    int m_divisor;
    unsigned int m_factor;
};

/// One array of an input, with its border.
template <class Coding>
struct QuadReader {
    using Value = typename Coding::Value;

    QuadReader(const Storage& image, const ArrayStorage::Part& part, const Border& border, const Coding& by)
        : rows(part, image.shape().type), texels{ArrayStorage::of(image).channel(part.firstChannel)},
          size(image.shape().size.as<int>()),
          channelBits(std::countr_zero(static_cast<std::uint64_t>(part.texel().channels))),
          directScalars(rows.movesQuads ? (size.x << channelBits) & ~3 : 0), mode(border.mode), coding(by),
          fill(by.fill(border.fill)) {}

    /// Starts to load a quad, if one access gives it. `decoded` makes values of the words.
    __device__ bool request(Int3 at, uint4& words) const {
        if (mode == Address::Clamp) at = {at.x, min(max(at.y, 0), size.y - 1), min(max(at.z, 0), size.z - 1)};
        const auto [x, y, z] = at.as<unsigned int>();
        const auto [width, height, depth] = Int3{directScalars, size.y, size.z}.as<unsigned int>();
        if (x >= width || y >= height || z >= depth) return false;
        words = rows.readPacked(at);
        return true;
    }
    __device__ Four<Value> decoded(const uint4& words) const {
        return decodedEach(coding, rows.unpacked(words));
    }

    /// Reads a quad anywhere, with a fetch for each scalar.
    __device__ __noinline__ Quad<Value> gathered(Int3 at) const {
        const int y = addressed(at.y, size.y, mode);
        const int z = addressed(at.z, size.z, mode);
        if ((y | z) < 0) return {fill, fill, fill, fill};
        Four<int> places{};
        QuadBits<std::uint32_t> bits{};
        UNROLL for (int lane = 0; lane < 4; ++lane) places[lane] =
            addressed((at.x + lane) >> channelBits, size.x, mode);
        Four<uint4> fetched{};
        UNROLL for (int lane = 0; lane < 4; ++lane) fetched[lane] =
            texels.template fetch<uint4>({max(places[lane], 0), y, z});
        UNROLL for (int lane = 0; lane < 4; ++lane) bits[lane] =
            laneOf(fetched[lane], lane & ((1 << channelBits) - 1));
        Four<Value> values = decodedEach(coding, bits);
        UNROLL for (int lane = 0; lane < 4; ++lane) if (places[lane] == beyondBorder) values[lane] = fill;
        return sameBits<Quad<Value>>(values);
    }

    __device__ Four<Value> operator()(const Int3& at) const {
        uint4 words{};
        return request(at, words) ? decoded(words) : sameBits<Four<Value>>(gathered(at));
    }

    ScalarRows rows;
    ArrayTexels<std::uint32_t> texels;
    Int3 size;
    /// A texel of the array has 2 to the power of this many scalars.
    int channelBits;
    /// How many scalars of a row lie in quads that one access gives.
    int directScalars;
    Address mode;
    Coding coding;
    Value fill;
};

/// How a box of quads is dealt out to a block's threads.
struct QuadBox {
    constexpr QuadBox(int scalars, int rowsOfPlane) : quads(scalars / 4), rows(rowsOfPlane) {}

    SmallDivisor quads;
    SmallDivisor rows;
};

/// Has a block bring `rowCount` rows of a box, counted through its planes, to shared memory.
/// `placeOf(offset)` is the index in `values` for an offset from `first`. Each thread has several loads in
/// flight.
template <class Reader, class PlaceOf>
__device__ void loadBox(const Reader& reader, const Int3& first, const QuadBox& box, int rowCount,
                        typename Reader::Value* values, const PlaceOf& placeOf) {
    constexpr int batch = 5;
    const int count = roundedUp(rowCount, 4) * box.quads.get();
    const auto locate = [&](int index, Int3& offset) {
        const auto [group, quad] = box.quads.divide(index >> 2);
        const int row = (4 * group) + (index & 3);
        const auto [z, y] = box.rows.divide(row);
        offset = {4 * quad, y, z};
        return row < rowCount;
    };
    const auto store = [&](int place, const Four<typename Reader::Value>& quad) {
        UNROLL for (int lane = 0; lane < 4; ++lane) values[place + lane] = quad[lane];
    };
    for (auto start = static_cast<int>(threadIdx.x); start < count; start += batch * tileThreads) {
        std::array<uint4, batch> words{};
        std::array<int, batch> places{};
        unsigned int missing = 0;
        UNROLL for (int slot = 0; slot < batch; ++slot) {
            places[slot] = -1;
            Int3 offset;
            if (!locate(start + (slot * tileThreads), offset)) continue;
            if (reader.request(first + offset, words[slot]))
                places[slot] = placeOf(offset);
            else
                missing |= 1U << slot;
        }
        UNROLL for (int slot = 0; slot < batch; ++slot) if (places[slot] >= 0)
            store(places[slot], reader.decoded(words[slot]));
        for (; missing != 0; missing &= missing - 1) {
            Int3 offset;
            locate(start + ((__ffs(static_cast<int>(missing)) - 1) * tileThreads), offset);
            store(placeOf(offset), sameBits<Four<typename Reader::Value>>(reader.gathered(first + offset)));
        }
    }
}

/// Four neighbouring threads each give a column of four rows, and each gets one of the rows.
template <class Value>
__device__ Four<Value> rowOfColumns(Four<Value> values) {
    UNROLL for (int step = 1; step <= 2; ++step) {
        const bool isUpper = (threadIdx.x & step) != 0;
        UNROLL for (int low = 0; low < 4; ++low) {
            if ((low & step) != 0) continue;
            const Value got = __shfl_xor_sync(~0U, isUpper ? values[low] : values[low + step], step);
            values[low] = isUpper ? got : values[low];
            values[low + step] = isUpper ? values[low + step] : got;
        }
    }
    return values;
}

/// A region of one array of a result.
template <class Coding>
struct QuadWriter {
    using Value = typename Coding::Value;

    /// Where the quad lies that `rowOfColumns` gives to the thread whose column starts at `top`.
    __device__ static Int3 quadOfColumn(const Int3& top) { return {top.x & ~3, top.y + (top.x & 3), top.z}; }

    /// The first scalar of the first tile, which starts a quad.
    constexpr Int3 origin() const { return {box.begin.x & ~3, box.begin.y, box.begin.z}; }
    constexpr Int3 size() const { return box.end - origin(); }

    /// Writes what lies inside the region of a quad that does not start before the origin.
    __device__ void write(const Four<Value>& values, const Int3& at) const {
        if (at.x >= box.end.x || at.y >= box.end.y) return;
        QuadBits<std::uint32_t> bits{};
        UNROLL for (int lane = 0; lane < 4; ++lane) bits[lane] = coding.encode(values[lane]);
        if (!std::is_same_v<Value, float> && rows.type == ScalarType::Float16) {
            UNROLL for (std::uint32_t& own : bits) own =
                __half_as_ushort(__float2half_rn(sameBits<float>(own)));
        }
        if (rows.movesQuads && at.x >= box.begin.x && at.x + 4 <= box.end.x)
            rows.writeQuad(bits, at);
        else
            writeScalars(sameBits<uint4>(bits), at);
    }

    /// Writes four rows of one scalar. A whole warp calls it, with its threads along x.
    __device__ void writeColumn(const Four<Value>& values, const Int3& top) const {
        write(rowOfColumns(values), quadOfColumn(top));
    }

    __device__ __noinline__ void writeScalars(uint4 bits, Int3 at) const {
        for (int lane = 0; lane < 4; ++lane, ++at.x)
            if (at.x >= box.begin.x && at.x < box.end.x) rows.writeScalar(laneOf(bits, lane), at);
    }

    ScalarRows rows;
    Box box;
    Coding coding;
};

/// One array of an operation, as a kernel takes it.
template <class Coding>
struct QuadJob {
    QuadReader<Coding> in;
    QuadWriter<Coding> out;
    /// The bytes that the operation reads and writes, if each texel is read once.
    std::int64_t bytes;
};

/// The jobs of an operation whose input and result have narrow scalars and the same channels.
template <class Coding>
std::vector<QuadJob<Coding>> quadJobsOf(const OperationArgs& job, const Border& border,
                                        const Coding& coding) {
    const Storage& input = *job.in().storage;
    std::vector<QuadJob<Coding>> jobs;
    for (const ArrayStorage::Part& part : ArrayStorage::of(*job.out).parts()) {
        const Index3 scalars{part.texel().channels, 1, 1};
        jobs.push_back({{input, ArrayStorage::of(input).partOf(part.firstChannel), border, coding},
                        {ScalarRows(part, job.out->shape().type),
                         Box({job.region.begin * scalars, job.region.end * scalars}), coding},
                        job.region.texels() * part.channels *
                            (bytesOf(input.shape().type) + bytesOf(job.out->shape().type))});
    }
    return jobs;
}

}  // namespace texelscope::cuda
