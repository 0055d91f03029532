#pragma once

#include "core/cuda/filters/Channels.cuh"
#include "core/cuda/filters/Sliding.cuh"

// The tuned kernels. A block takes a tile of x and y and marches it along z, so the volume is read and
// written once. Each plane passes through shared memory, while the next plane's fetches are already in
// flight.

namespace texelscope::cuda {

/// The radius of a cubic window over a plain volume, or 0 for anything else.
inline int marchingRadius(const Window& window, const OperationArgs& job) {
    const int side = window.size.x;
    const bool isCube = side % 2 == 1 && window == Window::centred({side, side, side});
    const ChannelTexture channel = DeviceStorage::of(*job.in().storage).channel(0);
    const ChannelTexture result = DeviceStorage::of(*job.out).channel(0);
    const bool isLinearVolume = hasColumns(channel) && channel.linear.last.z > 0 &&
                                channel.linear.hasNarrowStrides() && result.linear.hasNarrowStrides();
    const bool writesLinear = result.kind == ArrayKind::Linear;
    const bool isPlain =
        job.in().storage->shape().channels == 1 && (writesLinear ? isLinearVolume : channel.isPlain);
    return isCube && isPlain && bytesOf(job.out->shape().type) <= 4 ? side / 2 : 0;
}

template <class Coding>
struct MarchJob : ChannelJob<Coding> {
    MarchJob(const OperationArgs& job, int channel, const Border& border, const Coding& coding)
        : ChannelJob<Coding>(job, channel, border, coding),
          texture(DeviceStorage::of(*job.in().storage).endlessTexture(channel, border.mode)),
          source{this->in.channel.linear.first, this->in.channel.linear.strides.template as<int>()},
          target{this->out.first, this->out.strides.template as<int>()},
          sourceBytes(this->in.channel.linear.bytes) {
        for (int axis = 0; axis < 3; ++axis) texelSize[axis] = 1 / static_cast<float>(this->in.size[axis]);
    }
    bool isLinear() const { return texture == 0; }

    /// Writes one value, some rows below `top`, with no code for the other kind of memory. A constant `row`
    /// lets the rows share the registers of one address.
    template <bool IsLinear>
    __device__ void store(typename Coding::Value value, const Int3& top, int row = 0) const {
        this->out.encode(this->in.coding, value, [&]<class Scalar>(const Scalar& scalar) {
            if constexpr (IsLinear)
                *reinterpret_cast<Scalar*>(target.addressOf(top) + (std::int64_t{row} * target.strides.y)) =
                    scalar;
            else
                this->out.template store<true>(scalar, top + Int3{0, row, 0});
        });
    }

    /// The first texel of this block's result.
    __device__ Int3 corner(int width, int height) const {
        return this->box.begin + (blockIndex() * Int3{width, height, planesPerBlock});
    }
    __device__ int endOf(const Int3& corner) const { return min(corner.z + planesPerBlock, this->box.end.z); }

    /// The texture unit does the addressing, which in the kernel would cost a register for each fetch. Linear
    /// memory has no texture.
    cudaTextureObject_t texture;
    Float3 texelSize;
    /// The input and the result, if they are in linear memory.
    NarrowStrides source;
    NarrowStrides target;
    int sourceBytes;
    int planesPerBlock = 0;
};

/// Brings planes of Width × Height inputs to shared memory. A thread has one column, and every few rows of
/// it. Linear memory has kernels of its own, since a test for it costs those of arrays a fifth of their
/// speed.
template <class Coding, int Width, int Height, int Threads, bool IsLinear>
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
        if constexpr (IsLinear) {
            if (m_column == 0 && m_row < rowsAtOnce) {
                UNROLL for (int index = 0; index < fetches; ++index) ownRows().indices[index] =
                    inside(1, first.y + m_row + (index * rowsAtOnce));
            }
            m_storedColumn = inside(0, first.x + m_column);
            __syncthreads();
        }
        if (m_row < rowsAtOnce) fetch();
    }

    /// Stores the next plane in rows of `Pitch` values, and asks for the one after it.
    template <int Pitch>
    __device__ void advance(Value* plane) {
        if (m_row >= rowsAtOnce) return;
        Value* const own = &plane[(m_row * Pitch) + m_column];
        constexpr std::ptrdiff_t stride = std::ptrdiff_t{rowsAtOnce} * Pitch;
        const ChannelReader<Coding>& in = m_job->in;
        if (IsLinear && m_job->sourceBytes != 4) widenEach(in.channel.linear.type, m_bits);
        const std::array<Value, fetches> values = decodedEach(in.coding, m_bits);
        UNROLL
        for (int index = 0; index < fetches; ++index) own[index * stride] = values[index];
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
    struct alignas(16) Rows {
        std::array<int, fetches> indices;
    };

    __device__ static bool isBeyond(int index, int length) {
        return static_cast<unsigned int>(index) >= static_cast<unsigned int>(length);
    }

    /// Applies the border to an index. Where that gives the fill, any texel may be read.
    __device__ int inside(int axis, int index) const {
        const int length = m_job->in.size[axis];
        return isBeyond(index, length) ? max(addressed(index, length, m_job->in.mode), 0) : index;
    }

    /// The rows of linear memory that this thread fetches from. Registers for them would spill.
    __device__ Rows& ownRows() const {
        __shared__ std::array<Rows, rowsAtOnce> all;
        return all[m_row];
    }

    __device__ void fetch() {
        if constexpr (IsLinear) {
            const NarrowStrides& source = m_job->source;
            std::byte* const column =
                source.along(0, source.along(2, source.first, inside(2, m_z)), m_storedColumn);
            m_bits = loadEach<fetches>(m_job->sourceBytes, [&](int index) {
                return source.along(1, column, ownRows().indices[index]);
            });
        } else {
            const float z = centreOf(m_z) * m_job->texelSize.z;
            UNROLL
            for (int index = 0; index < fetches; ++index)
                m_bits[index] = tex3D<unsigned int>(
                    m_job->texture, m_x, m_y + (static_cast<float>(index * rowsAtOnce) * m_job->texelSize.y),
                    z);
        }
    }

    const MarchJob<Coding>* m_job;
    int m_column;
    int m_row;
    /// The first fetch's coordinates in a texture, or its column in linear memory.
    float m_x;
    float m_y;
    int m_storedColumn = 0;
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

template <class Coding, class... Rest>
void launchMarch(std::string_view doing, void (*kernel)(MarchJob<Coding>, Rest...), const MarchShape& tile,
                 const Stream& stream, MarchJob<Coding> job, const std::type_identity_t<Rest>&... rest) {
    const Int3 size = job.box.end - job.box.begin;
    LaunchShape shape{dim3(divideRoundingUp(size.x, tile.width), divideRoundingUp(size.y, tile.height)),
                      dim3(tile.threads)};
    job.planesPerBlock =
        bestRunLength(std::int64_t{shape.grid.x} * shape.grid.y, size.z, 2 * tile.radius,
                      stream.recorder().blocksAtOnce(reinterpret_cast<const void*>(kernel), shape));
    shape.grid.z = divideRoundingUp(size.z, job.planesPerBlock);
    launch({doing, job.bytes}, kernel, shape, stream, job, rest...);
}

}  // namespace texelscope::cuda
