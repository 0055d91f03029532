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

/// Fills a brick in shared memory.
template <class Coding>
__device__ void fillBrick(const ChannelReader<Coding>& in, const Brick<typename Coding::Value>& brick) {
    const Int3& size = brick.size;
    for (auto place = static_cast<int>(threadIdx.x); place < size.product(); place += brickThreads)
        brick.values[place] =
            in(brick.begin + Int3{place % size.x, place / size.x % size.y, place / size.x / size.y});
}

/// Applies an operation brick by brick: a block reads all that its tile needs into shared memory. The tile's
/// sides are powers of two.
template <class Kind, class Coding>
__global__ void __launch_bounds__(brickThreads)
    brickKernel(const __grid_constant__ ChannelJob<Coding> job, const __grid_constant__ Kind operation,
                Int3 tile) {
    const Int3 corner = job.box.begin + (blockIndex() * tile);
    const Int3 end{min(corner.x + tile.x, job.box.end.x), min(corner.y + tile.y, job.box.end.y),
                   min(corner.z + tile.z, job.box.end.z)};
    const Region inputs = operation.inputsOf({corner.as<std::int64_t>(), end.as<std::int64_t>()});
    const Brick<typename Coding::Value> brick{sharedMemory<typename Coding::Value>(), inputs.begin.as<int>(),
                                              inputs.size().as<int>()};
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
        tile = tileWithin(sharedBytes / valueBytes, tile, operation);
        const Real3 brick = operation.inputsOf(Region::whole(tile)).size().template as<double>();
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
        if (!march(convolution, job, stream) && !applyInBands(convolution, job, scratch, stream))
            applyInPasses(convolution, job, scratch, stream);
    }
    void operator()(const MinMaxFilter& extreme) const {
        if (!march(extreme, job, stream) && !applyInBands(extreme, job, scratch, stream))
            applyInPasses(extreme, job, scratch, stream);
    }
    void operator()(const Median& median) const {
        if (!march(median, job, stream) && !applyInTiles(median, job, stream) &&
            !applyByRanks(median, job, stream))
            job.visitKeys(false, [&](const auto& coding) { byBricks("bisecting windows", median, coding); });
    }
    void operator()(const Derivative& derivative) const {
        if (!march(derivative, job, stream) && !applyInTiles(derivative, job, stream))
            byTexels("differentiating", derivative, job.values<double>());
    }
    void operator()(const Bilateral& bilateral) const {
        if (!applyInTiles(bilateral, job, stream))
            job.visitValues([&](const auto& coding) { byBricks("weighing neighbours", bilateral, coding); });
    }
    void operator()(const BlockMean& mean) const {
        if (!applyInTiles(mean, job, stream)) byTexels("averaging blocks", mean, job.stored());
    }
    template <TexelOperation Kind>
    void byTexels(const Kind& operation) const {
        job.visitCodingOf<Kind>([&](const auto& coding) { byTexels(Kind::activity, operation, coding); });
    }
    template <TexelOperation Kind>
    void operator()(const Kind& operation) const {
        byTexels(operation);
    }
    void operator()(const BallFilter& ball) const {
        if (!applyInTiles(ball, job, scratch, stream))
            job.visitKeys(false, [&](const auto& coding) { byBricks("searching balls", ball, coding); });
    }
    void operator()(const NearestWarp& warp) const {
        if (!warpInTiles<NearestWarp>(warp, nullptr, job, stream)) byTexels(warp);
    }
    void operator()(const Warp& warp) const {
        if (!warpInTiles<Warp>(warp, nullptr, job, stream)) byTexels(warp);
    }
    void operator()(const SplineWarp& warp) const {
        if (!warpInTiles<SplineWarp>(warp, nullptr, job, stream)) byTexels(warp);
    }
    template <class AnyWarp>
    void operator()(const Bounded<AnyWarp>& warp) const {
        if (!warpInTiles<AnyWarp>(warp, &warp, job, stream)) byTexels(warp);
    }
    template <class AnyWarp>
    void operator()(const Listed<AnyWarp>& listed) const {
        std::vector<double> places = *listed.places;
        const BufferView onHost(places.data(), std::ssize(std::as_bytes(std::span(places))));
        copyAsync(onHost, scratch.resize(onHost.size()), stream);
        AnyWarp warp = static_cast<const AnyWarp&>(listed);
        warp.map.places = scratch.view().as<double>().data();
        // The bricks of an uneven grid differ in size, so none is sure to fit in shared memory.
        byTexels(warp);
    }
    void operator()(const IntegerClamp& clamp) const {
        byTexels("mapping values", clamp, KeyCoding<std::uint64_t>(job.out->shape().type, {}, false));
    }
    template <class Kind>
    void operator()(const Kind& /*operation*/) const
        requires std::is_same_v<Kind, UserKernel> || std::is_same_v<Kind, FieldFunction> ||
                 std::is_same_v<Kind, ObjectOperation> || std::is_base_of_v<BlockGrid, Kind>
    {
        throw DeviceError("This operation has a launcher of its own.");
    }

    void operator()(const ColourTable& table) const { applyByTexels(table, job, scratch, stream); }
    void operator()(const FlipError& flip) const { applyInTiles(flip, job, stream); }
    void operator()(const Program& program) const { runProgram(program, job, scratch, stream); }
    void operator()(const Projection& projection) const {
        if (!projectByQuads(projection, job, stream)) project(projection, job, stream);
    }

    void operator()(const LargestChannel& /*largest*/) const {
        if (findLargestByQuads(job, stream)) return;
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
