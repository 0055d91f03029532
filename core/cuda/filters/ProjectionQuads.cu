#include "core/cuda/filters/Operations.h"
#include "core/cuda/filters/quads/QuadReader.cuh"

namespace texelscope::cuda {
namespace {

// The threads of a block share the projected axis among them. Each gathers its part of four lines, and the
// parts are then merged in a fixed order.

/// Gathers the largest of the values times a sign.
struct ExtremeGatherer {
    __device__ void add(float value, float sign) { best = fmaxf(best, sign * value); }
    __device__ ProjectionState state(float sign) const { return {sign * best}; }
    __device__ static bool hasOverflowed() { return false; }

    float best = NAN;
};

/// Keeps a sum in two floats, the second of which has the rounding errors of the first. That is exact for
/// integers, and good to about 14 digits otherwise.
struct SumGatherer {
    __device__ void add(float value, float /*sign*/) {
        if (isnan(value)) return;
        const float next = sum + value;
        const float taken = next - sum;
        errors += (sum - (next - taken)) + (value - taken);
        sum = next;
        ++count;
    }
    __device__ ProjectionState state(float /*sign*/) const {
        return {double{sum} + errors, static_cast<double>(count)};
    }
    __device__ bool hasOverflowed() const { return !isfinite(errors); }

    float sum = 0;
    float errors = 0;
    int count = 0;
};

/// Sums the distances from the first value, and their squares: as integers for values that are whole, and
/// else as doubles.
template <bool IsWhole>
struct SpreadGatherer {
    using Number = std::conditional_t<IsWhole, int, double>;
    using Sum = std::conditional_t<IsWhole, std::int64_t, double>;

    __device__ void add(float value, float /*sign*/) {
        if (isnan(value)) return;
        // Adding this constant leaves an integer in the low bits, and is quicker than a conversion.
        constexpr float shifter = 0x1.8p23F;
        const Number number =
            IsWhole ? Number(sameBits<int>(value + shifter) - sameBits<int>(float{shifter})) : Number(value);
        if (count++ == 0) first = number;
        const Sum distance = number - first;
        sum += distance;
        squares += distance * distance;
    }
    __device__ ProjectionState state(float /*sign*/) const {
        if (count == 0) return {};
        const double shift = static_cast<double>(sum) / count;
        const double spread = static_cast<double>(squares) - (static_cast<double>(sum) * shift);
        return {first + shift, static_cast<double>(count), spread < 0 ? 0 : spread};
    }
    __device__ static bool hasOverflowed() { return false; }

    Number first = 0;
    Sum sum = 0;
    Sum squares = 0;
    int count = 0;
};

struct QuadProjection {
    QuadReader<ValueCoding<float>> in;
    Projection projection;
    /// The input to read, with x in scalars.
    Box box;
    /// The block's threads along each axis, each of which has a quad.
    Int3 threads;
    int channels = 0;
    ValueCoding<double> coding;
    /// The writers of each member of the state, for each of the array's channels.
    std::array<ChannelWriter, 12> writers;
};

__device__ __noinline__ ProjectionState gatheredInDoubles(const QuadProjection& job, Int3 at, Int3 step,
                                                          int steps, int lane) {
    ProjectionState state;
    for (; steps > 0; --steps, at = at + step) job.projection.add(state, laneOf(job.in.anyQuad(at), lane));
    return state;
}

template <class Gatherer>
__device__ void gatherLines(const QuadProjection& job, const Int3& first, const Int3& step,
                            ProjectionState* states) {
    constexpr int batch = 8;
    const int axis = job.projection.axis;
    const float sign = job.projection.mode == ProjectionMode::Minimum ? -1 : 1;
    const bool isInside = first.x < job.box.end.x && first.y < job.box.end.y && first.z < job.box.end.z;
    const int steps = isInside ? divideRoundingUp(job.box.end[axis] - first[axis], step[axis]) : 0;
    Four<Gatherer> lines{};
    for (int done = 0; done < steps; done += batch) {
        const int count = min(steps - done, batch);
        job.in.loadAnyQuads<batch>(first + (step * done), step, count, [&](int, const Four<float>& quad) {
            UNROLL for (int lane = 0; lane < 4; ++lane) lines[lane].add(quad[lane], sign);
        });
    }
    UNROLL for (int lane = 0; lane < 4; ++lane) states[lane] =
        lines[lane].hasOverflowed() ? gatheredInDoubles(job, first, step, steps, lane)
                                    : lines[lane].state(sign);
}

template <class Gatherer>
__global__ void __launch_bounds__(tileThreads, 3)
    quadProjectionKernel(const __grid_constant__ QuadProjection job) {
    auto* const states = sharedMemory<ProjectionState>();
    const Projection& projection = job.projection;
    const int bits = job.in.channelBits;
    const Int3 extent = job.threads * Int3{4, 1, 1};
    const Int3 strides{1, extent.x, extent.x * extent.y};
    const Int3 corner =
        Int3{job.box.begin.x & ~3, job.box.begin.y, job.box.begin.z} + (blockIndex() * extent);
    const auto placeOf = [](int index, const Int3& size) {
        return Int3{index & (size.x - 1), (index >> (__ffs(size.x) - 1)) & (size.y - 1),
                    index >> (__ffs(size.x * size.y) - 1)};
    };
    const Int3 own = placeOf(static_cast<int>(threadIdx.x), job.threads) * Int3{4, 1, 1};
    gatherLines<Gatherer>(job, corner + own, extent * projection.step(), &states[own.dot(strides)]);
    __syncthreads();

    const Int3 step = projection.step() * Int3{1 << bits, 1, 1};
    const int parts = extent.dot(projection.step()) >> (projection.axis == 0 ? bits : 0);
    const Int3 results = extent - (extent * projection.step()) + step;
    for (auto index = static_cast<int>(threadIdx.x); index < results.product(); index += tileThreads) {
        const Int3 offset = placeOf(index, results);
        const Int3 at = corner + offset;
        const int channel = at.x & ((1 << bits) - 1);
        if (at.x < job.box.begin.x || at.x >= job.box.end.x || at.y >= job.box.end.y ||
            at.z >= job.box.end.z || channel >= job.channels)
            continue;
        ProjectionState state = states[offset.dot(strides)];
        for (int part = 1; part < parts; ++part)
            state = projection.merged(state, states[(offset + (step * part)).dot(strides)]);
        const Int3 texel{at.x >> bits, at.y, at.z};
        const int members = projection.stateChannels();
        const ChannelWriter* const writers = &job.writers[std::size_t{3} * channel];
        writers[0].write(job.coding, state.value, texel);
        if (members > 1) writers[1].write(job.coding, state.count, texel);
        if (members > 2) writers[2].write(job.coding, state.spread, texel);
    }
}

/// Shares an axis among as few threads as fill the GPU, since merging their parts is slow.
Int3 threadsFor(int axis, const Int3& size) {
    constexpr std::int64_t busyThreads = 1 << 18;

    if (axis == 0) return {8, 32, 1};
    const std::int64_t lines = size.as<std::int64_t>().product() / size[axis] / 4;
    int parts = axis == 1 ? 2 : 1;
    while (parts < (axis == 1 ? 32 : 8) && lines * parts < busyThreads && 16 * parts < size[axis]) parts *= 2;
    if (axis == 2) return {16, 16 / parts, parts};
    const int across = std::min(tileThreads / parts,
                                static_cast<int>(std::bit_ceil(divideRoundingUp<unsigned int>(size.x, 4))));
    return {across, parts, tileThreads / parts / across};
}

/// Whether floats hold every value of an input exactly.
bool hasFloatValues(const Operand& input) {
    const ScalarType type = input.storage->shape().type;
    const auto [slope, intercept] = input.rescale;
    return fitsFloats(type) && slope == 1 &&
           (intercept == 0 ||
            (!isFloat(type) && intercept == std::rint(intercept) && std::abs(intercept) < 0x1p21));
}

template <std::size_t... Index>
std::array<ChannelWriter, sizeof...(Index)> stateWritersOf(const Storage& result,
                                                           const DeviceStorage::Part& part, int members,
                                                           std::index_sequence<Index...> /*indices*/) {
    const auto writerOf = [&](int index) {
        return ChannelWriter(result,
                             ((part.firstChannel + std::min(index / 3, part.channels - 1)) * members) +
                                 std::min(index % 3, members - 1));
    };
    return {writerOf(Index)...};
}

}  // namespace

bool projectByQuads(const Projection& projection, const OperationArgs& job, const Stream& stream) {
    if (projection.axis == Projection::frameAxis || job.pass > 0 || !hasFloatValues(job.in())) return false;
    const Storage& input = *job.in().storage;
    Region read = job.region;
    read.end[projection.axis] = input.shape().size[projection.axis];
    auto kernel = projection.takesExtremes() ? quadProjectionKernel<ExtremeGatherer>
                                             : quadProjectionKernel<SumGatherer>;
    if (projection.mode == ProjectionMode::Deviation)
        kernel = isFloat(input.shape().type) ? quadProjectionKernel<SpreadGatherer<false>>
                                             : quadProjectionKernel<SpreadGatherer<true>>;

    for (const DeviceStorage::Part& part : DeviceStorage::of(input).parts()) {
        job.task.throwIfCancelled();
        const Index3 scalars{part.texel().channels, 1, 1};
        const Box box({read.begin * scalars, read.end * scalars});
        Int3 size = box.end - Int3{box.begin.x & ~3, box.begin.y, box.begin.z};
        const Int3 threads = threadsFor(projection.axis, size);
        size[projection.axis] = 1;
        // The scalars of a row's last quad that lie beyond the image are NaN, and so are left out.
        launch({"projecting", read.texels() * part.channels * bytesOf(input.shape().type)}, kernel,
               {dim3(divideRoundingUp(size.x, 4 * threads.x), divideRoundingUp(size.y, threads.y),
                     divideRoundingUp(size.z, threads.z)),
                dim3(tileThreads), sizeof(ProjectionState) * 4 * tileThreads},
               stream,
               {{input, part, {Address::Border, NAN}, job.values<float>()},
                projection,
                box,
                threads,
                part.channels,
                job.values<double>(),
                stateWritersOf(*job.out, part, projection.stateChannels(), std::make_index_sequence<12>())});
    }
    return true;
}

}  // namespace texelscope::cuda
