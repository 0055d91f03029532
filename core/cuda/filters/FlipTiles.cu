#include "core/cuda/filters/Channels.cuh"
#include "core/cuda/filters/Operations.h"

namespace texelscope::cuda {

// A block keeps the opponent colours of a tile with its margin in shared memory, and then the results of the
// filters along x. Each thread holds the errors of a few texels of one column.

namespace {

constexpr int flipWidth = 32;
constexpr int flipHeight = 16;
constexpr int flipThreads = 256;
constexpr int flipColumns = flipWidth + (2 * FlipError::reach);
constexpr int flipRows = flipHeight + (2 * FlipError::reach);
constexpr int flipTexelsEach = flipWidth * flipHeight / flipThreads;

using FloatReader = ChannelReader<ValueCoding<float>>;

struct FlipJob {
    FlipJob(const FlipError& flip, const OperationArgs& job)
        : in{readersOf(flip, job, 0), readersOf(flip, job, 1)}, out(*job.out, 0), box(job.region) {}

    static std::array<FloatReader, 3> readersOf(const FlipError& flip, const OperationArgs& job, int side) {
        const Operand& image = job.inputs.at(side);
        const auto of = [&](int channel) {
            return FloatReader(*image.storage, channel, {Address::Clamp},
                               {image.storage->shape().type, image.rescale, ScalarType::Float32});
        };
        const Int3& channels = flip.sides.at(side).channels;
        return {of(channels.x), of(channels.y), of(channels.z)};
    }

    std::array<std::array<FloatReader, 3>, 2> in;
    ChannelWriter out;
    Box box;
};

struct FlipTile {
    std::array<std::array<float, std::size_t{flipRows} * flipColumns>, 3> colours;
    std::array<std::array<float, std::size_t{flipRows} * flipWidth>, FlipError::Planes> planes;
};

__device__ void filterTileAcross(const FlipJob& job, const FlipError& flip, int side, int exposure,
                                 const Int3& corner, FlipTile& tile) {
    const float gain = flip.gainOf(flip.sides[side], exposure);
    const auto thread = static_cast<int>(threadIdx.x);
    for (int place = thread; place < flipRows * flipColumns; place += flipThreads) {
        const Int3 texel = corner + Int3{(place % flipColumns) - FlipError::reach,
                                         (place / flipColumns) - FlipError::reach, 0};
        const auto light = [&](int colour) {
            const float value = job.in[side][colour](texel);
            if (flip.isHdr) return FlipError::lightOf<true, false>(value, gain);
            return flip.sides[side].isSrgb ? FlipError::lightOf<false, true>(value, gain)
                                           : FlipError::lightOf<false, false>(value, gain);
        };
        const Float3 opponent = FlipError::opponentOf({light(0), light(1), light(2)});
        tile.colours[0][place] = opponent.x;
        tile.colours[1][place] = opponent.y;
        tile.colours[2][place] = opponent.z;
    }
    __syncthreads();
    for (int place = thread; place < flipRows * flipWidth; place += flipThreads) {
        const int middle = (place / flipWidth * flipColumns) + (place % flipWidth) + FlipError::reach;
        const std::array results =
            flip.across([&](int component, int offset) { return tile.colours[component][middle + offset]; });
        UNROLL for (int plane = 0; plane < FlipError::Planes; ++plane) tile.planes[plane][place] =
            results[plane];
    }
    __syncthreads();
}

__global__ void __launch_bounds__(flipThreads)
    flipKernel(const __grid_constant__ FlipJob job, const __grid_constant__ FlipError flip) {
    FlipTile& tile = *sharedMemory<FlipTile>();
    const Int3 corner = job.box.begin + (blockIndex() * Int3{flipWidth, flipHeight, 1});
    const auto thread = static_cast<int>(threadIdx.x);
    std::array<float, flipTexelsEach> errors{};
    std::array<FlipError::Appearance, flipTexelsEach> earlier{};
    // Both sides go through the same instructions, so that equal pictures have no error at all.
#pragma unroll 1
    for (int pass = 0; pass < 2 * flip.exposures; ++pass) {
        filterTileAcross(job, flip, pass % 2, pass / 2, corner, tile);
        UNROLL for (int index = 0; index < flipTexelsEach; ++index) {
            const int middle = thread + (index * flipThreads) + (FlipError::reach * flipWidth);
            const FlipError::Appearance own = flip.down(
                [&](int plane, int offset) { return tile.planes[plane][middle + (offset * flipWidth)]; });
            if (pass % 2 == 1)
                errors[index] = fmaxf(errors[index], FlipError::errorBetween(earlier[index], own));
            earlier[index] = own;
        }
    }
    UNROLL for (int index = 0; index < flipTexelsEach; ++index) {
        const int place = thread + (index * flipThreads);
        const Int3 texel = corner + Int3{place % flipWidth, place / flipWidth, 0};
        if (texel.x < job.box.end.x && texel.y < job.box.end.y) job.out.store(errors[index], texel);
    }
}

}  // namespace

void applyInTiles(const FlipError& flip, const OperationArgs& job, const Stream& stream) {
    const Index3 size = job.region.size();
    const LaunchShape shape{dim3(divideRoundingUp<std::int64_t>(size.x, flipWidth),
                                 divideRoundingUp<std::int64_t>(size.y, flipHeight), size.z),
                            dim3(flipThreads), sizeof(FlipTile)};
    launch(
        {"finding FLIP's error", job.region.texels() * (4 + (6 * bytesOf(job.in().storage->shape().type)))},
        flipKernel, shape, stream, FlipJob(flip, job), flip);
}

}  // namespace texelscope::cuda
