#pragma once

#include "core/cuda/Channels.cuh"

// The tuned kernels. A block takes a tile of x and y and marches it along z, so the volume is read and
// written once. Each plane passes through shared memory, while the next plane's fetches are already in
// flight.

namespace texelscope::cuda {

template <class Coding>
struct MarchJob : ChannelJob<Coding> {
    /// The first texel of this block's result.
    __device__ Int3 corner(int width, int height) const {
        const Int3 block = Vector3<unsigned int>{blockIdx.x, blockIdx.y, blockIdx.z}.as<int>();
        return this->box.begin + Int3{block.x * width, block.y * height, block.z * planesPerBlock};
    }
    __device__ int endOf(const Int3& corner) const { return min(corner.z + planesPerBlock, this->box.end.z); }

    int planesPerBlock = 0;
};

/// Brings planes of Width × Height inputs to shared memory. A thread has one column, and every few rows of
/// it.
template <class Coding, int Width, int Height, int Threads>
class PlaneFetcher {
public:
    using Value = typename Coding::Value;
    static constexpr int rowsAtOnce = Threads / Width;
    static constexpr int fetches = divideRoundingUp(Height, rowsAtOnce);
    /// Shared memory needs this many, of which the last are not used.
    static constexpr int rows = rowsAtOnce * fetches;

    __device__ PlaneFetcher(const ChannelReader<Coding>& in, const Int3& first)
        : m_in(&in), m_column(static_cast<int>(threadIdx.x) % Width),
          m_row(static_cast<int>(threadIdx.x) / Width), m_z(first.z) {
        const int x = addressed(first.x + m_column, in.size.x, in.mode);
        m_x = centreOf(x);
        UNROLL
        for (int index = 0; index < fetches; ++index) {
            const int y =
                addressed(first.y + min(m_row + (index * rowsAtOnce), Height - 1), in.size.y, in.mode);
            m_y[index] = centreOf(y);
            if ((x | y) < 0) m_beyond |= 1U << index;
        }
        if (m_row < rowsAtOnce) fetch();
    }

    /// Stores the next plane in rows of `Pitch` values, and asks for the one after it.
    template <int Pitch>
    __device__ void advance(Value* plane) {
        if (m_row >= rowsAtOnce) return;
        Value* const own = plane + (m_row * Pitch) + m_column;
        const auto store = [&](const auto& decode) {
            UNROLL
            for (int index = 0; index < fetches; ++index)
                own[index * rowsAtOnce * Pitch] = decode(m_bits[index]);
        };
        const auto decodeAny = [&](std::uint32_t bits) { return m_in->coding.decode(bits); };
        if constexpr (std::is_same_v<Value, float>) {
            if (m_in->coding.isPlain && m_in->coding.kind == ScalarKind::Float)
                store([](std::uint32_t bits) { return sameBits<float>(bits); });
            else if (m_in->coding.isPlain && m_in->coding.kind == ScalarKind::Unsigned)
                store([](std::uint32_t bits) { return static_cast<float>(bits); });
            else
                store(decodeAny);
        } else {
            store(decodeAny);
        }
        if (m_beyondNow != 0) {
            UNROLL
            for (int index = 0; index < fetches; ++index)
                if (((m_beyondNow >> index) & 1U) != 0) own[index * rowsAtOnce * Pitch] = m_in->fill;
        }
        fetch();
    }

private:
    __device__ void fetch() {
        const int z = addressed(m_z++, m_in->size.z, m_in->mode);
        m_beyondNow = z == beyondBorder ? ~0U : m_beyond;
        if (m_in->channel.isPlain) {
            UNROLL
            for (int index = 0; index < fetches; ++index)
                m_bits[index] = m_in->plainBits(m_x, m_y[index], centreOf(z));
        } else {
            UNROLL
            for (int index = 0; index < fetches; ++index)
                m_bits[index] = laneOf(tex3D<uint4>(m_in->channel.texture, m_x, m_y[index], centreOf(z)),
                                       m_in->channel.lane);
        }
    }

    const ChannelReader<Coding>* m_in;
    int m_column;
    int m_row;
    int m_z;
    float m_x = 0;
    std::array<float, fetches> m_y{};
    std::array<std::uint32_t, fetches> m_bits{};
    /// A bit for each fetch that gives the fill value: in every plane, and in the one in flight.
    unsigned int m_beyond = 0;
    unsigned int m_beyondNow = 0;
};

struct MarchShape {
    int width;
    int height;
    int threads;
    int radius;
};

/// Cutting z into runs gives more blocks, but each run must first read the planes before it.
inline int bestPlanesPerBlock(std::int64_t tiles, int depth, int radius, std::int64_t blocksAtOnce) {
    const auto cost = [&](int planes) {
        return divideRoundingUp(tiles * divideRoundingUp(depth, planes), blocksAtOnce) *
               (planes + (2 * radius));
    };
    int best = depth;
    for (int runs = 2; runs <= std::min(depth, 64); ++runs)
        if (cost(divideRoundingUp(depth, runs)) < cost(best)) best = divideRoundingUp(depth, runs);
    return best;
}

template <class Coding, class... Rest>
void launchMarch(std::string_view doing, void (*kernel)(MarchJob<Coding>, Rest...), const MarchShape& tile,
                 const Stream& stream, const ChannelJob<Coding>& job,
                 const std::type_identity_t<Rest>&... rest) {
    const Int3 size = job.box.end - job.box.begin;
    LaunchShape shape{dim3(divideRoundingUp(size.x, tile.width), divideRoundingUp(size.y, tile.height)),
                      dim3(tile.threads)};
    const int planes =
        bestPlanesPerBlock(std::int64_t{shape.grid.x} * shape.grid.y, size.z, tile.radius,
                           stream.recorder().blocksAtOnce(reinterpret_cast<const void*>(kernel), shape));
    shape.grid.z = divideRoundingUp(size.z, planes);
    launch({doing, job.bytes}, kernel, shape, stream, {job, planes}, rest...);
}

}  // namespace texelscope::cuda
