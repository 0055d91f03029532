#include "core/cuda/filters/Operations.h"

#include "core/cuda/filters/Channels.cuh"

namespace texelscope::cuda {
namespace {

template <class Kind, class Coding>
__global__ void texelKernel(const __grid_constant__ ChannelJob<Coding> job,
                            const __grid_constant__ Kind operation) {
    forEachTexel(job.box, [&](const Int3& texel) { job.write(operation(job.in, texel), texel); });
}

constexpr int brickThreads = 256;

/// `count` texels of a plain channel along z, several fetches at a time.
template <class Coding>
__device__ void fetchColumn(const ChannelReader<Coding>& in, const Int3& first, int count,
                            typename Coding::Value* values, int place, int stride) {
    constexpr int batch = 8;
    for (int z = 0; z < count; z += batch) {
        std::array<std::uint32_t, batch> bits{};
        UNROLL
        for (int index = 0; index < batch; ++index)
            if (z + index < count)
                bits[index] =
                    in.plainBits(centreOf(first.x), centreOf(first.y), centreOf(first.z + z + index));
        UNROLL
        for (int index = 0; index < batch; ++index)
            if (z + index < count) values[place + ((z + index) * stride)] = in.coding.decode(bits[index]);
    }
}

/// Fills a brick in shared memory. A thread takes a column along z.
template <class Coding>
__device__ void fillBrick(const ChannelReader<Coding>& in, const Brick<typename Coding::Value>& brick) {
    const int area = brick.size.x * brick.size.y;
    for (int place = static_cast<int>(threadIdx.x); place < area; place += brickThreads) {
        const int x = addressed(brick.begin.x + (place % brick.size.x), in.size.x, in.mode);
        const int y = addressed(brick.begin.y + (place / brick.size.x), in.size.y, in.mode);
        const bool isQuick =
            in.channel.isPlain && (x | y) >= 0 &&
            (in.mode == Address::Clamp || (brick.begin.z >= 0 && brick.begin.z + brick.size.z <= in.size.z));
        for (int z = 0; z < brick.size.z && !isQuick; ++z)
            brick.values[place + (z * area)] = (x | y) < 0 ? in.fill : in({x, y, brick.begin.z + z});
        if (isQuick) fetchColumn(in, {x, y, brick.begin.z}, brick.size.z, brick.values, place, area);
    }
}

/// Applies an operation brick by brick: a block reads all that its tile needs into shared memory. The tile's
/// sides are powers of two.
template <class Kind, class Coding>
__global__ void __launch_bounds__(brickThreads)
    brickKernel(const __grid_constant__ ChannelJob<Coding> job, const __grid_constant__ Kind operation,
                Int3 tile) {
    extern __shared__ std::uint64_t brickMemory[];  // NOLINT: dynamic shared memory has this form.
    const Int3 block = Vector3<unsigned int>{blockIdx.x, blockIdx.y, blockIdx.z}.as<int>();
    const Int3 corner = job.box.begin + Int3{block.x * tile.x, block.y * tile.y, block.z * tile.z};
    const Int3 end{min(corner.x + tile.x, job.box.end.x), min(corner.y + tile.y, job.box.end.y),
                   min(corner.z + tile.z, job.box.end.z)};
    const Region inputs = operation.inputsOf({corner.as<std::int64_t>(), end.as<std::int64_t>()});
    const Brick<typename Coding::Value> brick{reinterpret_cast<typename Coding::Value*>(brickMemory),
                                              inputs.begin.as<int>(), inputs.size().as<int>()};
    fillBrick(job.in, brick);
    __syncthreads();
    const int rowBits = __ffs(tile.x) - 1;
    const int planeBits = __ffs(tile.x * tile.y) - 1;
    for (int index = static_cast<int>(threadIdx.x); index < tile.product(); index += brickThreads) {
        const Int3 texel =
            corner + Int3{index & (tile.x - 1), (index >> rowBits) & (tile.y - 1), index >> planeBits};
        if (texel.x < end.x && texel.y < end.y && texel.z < end.z) job.write(operation(brick, texel), texel);
    }
}

__global__ void largestChannelKernel(const __grid_constant__ ChannelJob<ValueCoding<double>> job,
                                     const ValueReader* channels, int count) {
    forEachTexel(job.box, [&](const Int3& texel) {
        job.write(LargestChannel::among(count, [&](int channel) { return channels[channel](texel); }), texel);
    });
}

struct DeviceDispatch {
    template <class Kind, class Coding>
    void byTexels(std::string_view doing, const Kind& operation, const Coding& coding) const {
        forEachChannel(job, operation.border, coding, [&](const auto& channel) {
            launch({doing, channel.bytes}, texelKernel<Kind, Coding>,
                   LaunchShape::covering(job.region.size()), stream, channel, operation);
        });
    }

    template <class Kind, class Coding>
    void byBricks(std::string_view doing, const Kind& operation, const Coding& coding) const {
        constexpr std::int64_t sharedBytes = 48 << 10;
        constexpr std::int64_t valueBytes = sizeof(typename Coding::Value);
        const Index3 size = job.region.size();
        Index3 tile = size.z > 1 ? Index3{32, 16, 16} : Index3{64, 32, 1};
        for (int axis = 0; axis < 3; ++axis)
            while (tile[axis] >= 2 * size[axis]) tile[axis] /= 2;
        // A warp's brick is a texel longer in some places than in others, which the smaller limit allows for.
        const int slack = std::is_same_v<Kind, SplineWarp> ? 1 : 0;
        tile = tileWithin(sharedBytes / valueBytes * (6 - slack) / 6, tile, operation);
        const Real3 brick = (operation.inputsOf(Region::whole(tile)).size() + Index3{slack, slack, slack})
                                .template as<double>();
        if (brick.product() * valueBytes > sharedBytes || tile.product() < brickThreads / 2) {
            byTexels(doing, operation, coding);
            return;
        }
        const LaunchShape shape{dim3(divideRoundingUp(size.x, tile.x), divideRoundingUp(size.y, tile.y),
                                     divideRoundingUp(size.z, tile.z)),
                                dim3(brickThreads), static_cast<std::size_t>(brick.product() * valueBytes)};
        forEachChannel(job, operation.border, coding, [&](const auto& channel) {
            launch({doing, channel.bytes}, brickKernel<Kind, Coding>, shape, stream, channel, operation,
                   tile.as<int>());
        });
    }

    void operator()(const Convolution& convolution) const {
        if (!march(convolution, job, stream)) applyInPasses(convolution, job, scratch, stream);
    }
    void operator()(const MinMaxFilter& extreme) const {
        if (!march(extreme, job, stream)) applyInPasses(extreme, job, scratch, stream);
    }
    void operator()(const Median& median) const {
        if (!march(median, job, stream))
            job.visitKeys(false, [&](const auto& coding) { byBricks("bisecting windows", median, coding); });
    }
    void operator()(const Derivative& derivative) const {
        if (!march(derivative, job, stream)) byTexels("differentiating", derivative, job.values<double>());
    }
    void operator()(const Bilateral& bilateral) const {
        job.visitValues([&](const auto& coding) { byBricks("weighing neighbours", bilateral, coding); });
    }
    void operator()(const BlockMean& mean) const { byTexels("averaging blocks", mean, job.stored()); }
    template <TexelOperation Kind>
    void operator()(const Kind& operation) const {
        job.visitCodingOf<Kind>([&](const auto& coding) { byTexels(Kind::activity, operation, coding); });
    }
    void operator()(const BallFilter& ball) const {
        job.visitKeys(false, [&](const auto& coding) { byBricks("searching balls", ball, coding); });
    }
    void operator()(const SplineWarp& warp) const {
        job.visitValues([&](const auto& coding) { byBricks("resampling a spline", warp, coding); });
    }
    template <class AnyWarp>
    void operator()(const Listed<AnyWarp>& listed) const {
        std::vector<double> places = *listed.places;
        const BufferView onHost(places.data(), std::ssize(std::as_bytes(std::span(places))));
        copyAsync(onHost, scratch.resize(onHost.size()), stream);
        AnyWarp warp = static_cast<const AnyWarp&>(listed);
        warp.map.places = scratch.view().as<double>().data();
        // The bricks of an uneven grid differ in size, so none is sure to fit in shared memory.
        if constexpr (std::is_same_v<AnyWarp, SplineWarp>)
            job.visitValues([&](const auto& coding) { byTexels("resampling a spline", warp, coding); });
        else
            (*this)(warp);
    }
    void operator()(const IntegerClamp& clamp) const {
        byTexels("mapping values", clamp, KeyCoding<std::uint64_t>(job.out->shape().type, {}, false));
    }
    template <class Kind>
    void operator()(const Kind& /*operation*/) const
        requires std::is_same_v<Kind, UserKernel> || std::is_same_v<Kind, FieldFunction>
    {
        throw DeviceError("This operation has a launcher of its own.");
    }

    void operator()(const Program& program) const { runProgram(program, job, scratch, stream); }
    void operator()(const Projection& projection) const { project(projection, job, stream); }

    void operator()(const LargestChannel& /*largest*/) const {
        const ImageShape& shape = job.in().storage->shape();
        std::vector<ValueReader> channels;
        channels.reserve(shape.channels);
        for (int index = 0; index < shape.channels; ++index)
            channels.emplace_back(*job.in().storage, index, Border(), job.values<double>());
        const BufferView readers(channels.data(), std::ssize(std::as_bytes(std::span(channels))));
        copyAsync(readers, scratch.resize(readers.size()), stream);
        launch({"comparing channels",
                job.region.texels() * (shape.texelBytes() + job.out->shape().texelBytes())},
               largestChannelKernel, LaunchShape::covering(job.region.size()), stream,
               {job, 0, {}, job.values<double>()}, scratch.view().as<ValueReader>().data(),
               static_cast<int>(shape.channels));
    }

    const OperationArgs& job;
    DeviceBuffer& scratch;
    const Stream& stream;
};

}  // namespace

void applyOnDevice(const Operation& operation, const OperationArgs& job, DeviceBuffer& scratch,
                   const Stream& stream) {
    std::visit(DeviceDispatch{job, scratch, stream}, operation);
}

}  // namespace texelscope::cuda
