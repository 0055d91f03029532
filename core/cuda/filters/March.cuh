#pragma once

#include "core/cuda/filters/Channels.cuh"

// The tuned kernels. A block takes a tile of x and y and marches it along z, so the volume is read and
// written once. Each plane passes through shared memory, while the next plane's fetches are already in
// flight.

namespace texelscope::cuda {

template <class Coding>
struct MarchJob : ChannelJob<Coding> {
    MarchJob(const OperationArgs& job, int channel, const Border& border, const Coding& coding)
        : ChannelJob<Coding>(job, channel, border, coding),
          texture(ArrayStorage::of(*job.in().storage).endlessTexture(channel, border.mode)) {
        for (int axis = 0; axis < 3; ++axis) texelSize[axis] = 1 / static_cast<float>(this->in.size[axis]);
    }
    /// The first texel of this block's result.
    __device__ Int3 corner(int width, int height) const {
        const Int3 block = Vector3<unsigned int>{blockIdx.x, blockIdx.y, blockIdx.z}.as<int>();
        return this->box.begin + Int3{block.x * width, block.y * height, block.z * planesPerBlock};
    }
    __device__ int endOf(const Int3& corner) const { return min(corner.z + planesPerBlock, this->box.end.z); }

    /// The texture unit does the addressing, which in the kernel would cost a register for each fetch.
    cudaTextureObject_t texture;
    Float3 texelSize;
    int planesPerBlock = 0;
};

/// Brings planes of Width × Height inputs to shared memory. A thread has one column, and every few rows of
/// it. Unless it takes `AnyLane`, the input must be plain.
template <class Coding, int Width, int Height, int Threads, bool AnyLane>
class PlaneFetcher {
public:
    using Value = typename Coding::Value;
    static constexpr int rowsAtOnce = Threads / Width;
    static constexpr int fetches = divideRoundingUp(Height, rowsAtOnce);
    /// The rows that shared memory must hold, of which the last few are not used.
    static constexpr int rows = rowsAtOnce * fetches;

    __device__ PlaneFetcher(const MarchJob<Coding>& job, const Int3& first)
        : m_job(&job), m_column(static_cast<int>(threadIdx.x) % Width),
          m_row(static_cast<int>(threadIdx.x) / Width), m_x(centreOf(first.x + m_column) * job.texelSize.x),
          m_y(centreOf(first.y + m_row) * job.texelSize.y), m_z(first.z) {
        UNROLL
        for (int index = 0; index < fetches; ++index)
            if (isBeyond(first.x + m_column, job.in.size.x) ||
                isBeyond(first.y + m_row + (index * rowsAtOnce), job.in.size.y))
                m_beyond |= 1U << index;
        if (m_row < rowsAtOnce) fetch();
    }

    /// Stores the next plane in rows of `Pitch` values, and asks for the one after it.
    template <int Pitch>
    __device__ void advance(Value* plane) {
        if (m_row >= rowsAtOnce) return;
        Value* const own = &plane[(m_row * Pitch) + m_column];
        constexpr std::ptrdiff_t stride = std::ptrdiff_t{rowsAtOnce} * Pitch;
        const auto store = [&](const auto& decode) {
            UNROLL
            for (int index = 0; index < fetches; ++index) own[index * stride] = decode(m_bits[index]);
        };
        const ChannelReader<Coding>& in = m_job->in;
        const auto decodeAny = [&](std::uint32_t bits) { return in.coding.decode(bits); };
        if constexpr (std::is_same_v<Value, float>) {
            if (in.coding.isPlain && in.coding.kind == ScalarKind::Float)
                store([](std::uint32_t bits) { return sameBits<float>(bits); });
            else if (in.coding.isPlain && in.coding.kind == ScalarKind::Unsigned)
                store([](std::uint32_t bits) { return static_cast<float>(bits); });
            else
                store(decodeAny);
        } else {
            store(decodeAny);
        }
        if (in.mode == Address::Border) {
            const unsigned int beyond = isBeyond(m_z, in.size.z) ? ~0U : m_beyond;
            UNROLL
            for (int index = 0; index < fetches; ++index)
                if (((beyond >> index) & 1U) != 0) own[index * stride] = in.fill;
        }
        ++m_z;
        fetch();
    }

private:
    __device__ static bool isBeyond(int index, int length) { return index < 0 || index >= length; }

    __device__ void fetch() {
        const float z = centreOf(m_z) * m_job->texelSize.z;
        const auto fetchAll = [&](const auto& bitsAt) {
            UNROLL
            for (int index = 0; index < fetches; ++index)
                m_bits[index] = bitsAt(m_y + (static_cast<float>(index * rowsAtOnce) * m_job->texelSize.y));
        };
        if (!AnyLane || m_job->in.channel.isPlain)
            fetchAll([&](float y) { return tex3D<unsigned int>(m_job->texture, m_x, y, z); });
        else
            fetchAll([&](float y) {
                return laneOf(tex3D<uint4>(m_job->texture, m_x, y, z), m_job->in.channel.lane);
            });
    }

    const MarchJob<Coding>* m_job;
    int m_column;
    int m_row;
    float m_x;
    float m_y;
    /// The plane that is in flight.
    int m_z;
    std::array<std::uint32_t, fetches> m_bits{};
    /// A bit for each fetch that lies beside the image.
    unsigned int m_beyond = 0;
};

struct MarchShape {
    int width;
    int height;
    int threads;
    int radius;
};

/// Chooses how many planes a block marches through. Cutting z into runs gives more blocks, but each run must
/// first read the planes before it.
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
                 const Stream& stream, MarchJob<Coding> job, const std::type_identity_t<Rest>&... rest) {
    const Int3 size = job.box.end - job.box.begin;
    LaunchShape shape{dim3(divideRoundingUp(size.x, tile.width), divideRoundingUp(size.y, tile.height)),
                      dim3(tile.threads)};
    job.planesPerBlock =
        bestPlanesPerBlock(std::int64_t{shape.grid.x} * shape.grid.y, size.z, tile.radius,
                           stream.recorder().blocksAtOnce(reinterpret_cast<const void*>(kernel), shape));
    shape.grid.z = divideRoundingUp(size.z, job.planesPerBlock);
    launch({doing, job.bytes}, kernel, shape, stream, job, rest...);
}

}  // namespace texelscope::cuda
