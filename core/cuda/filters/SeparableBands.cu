#include "core/cuda/filters/Operations.h"
#include "core/cuda/filters/Sliding.cuh"
#include "core/cuda/filters/quads/QuadJob.cuh"
#include "core/cuda/filters/quads/SharedBox.cuh"

namespace texelscope::cuda {
namespace {

// A block marches a strip of 128 scalars along y, in bands of 32 rows. Each band is filtered along x into a
// ring in shared memory, from which the filter along y reads. A window that is deep is first filtered along
// z, in registers, into scratch memory.

constexpr int stripWidth = 128;
constexpr int bandRows = 32;
constexpr int stripRun = 16;
constexpr int ringPitch = stripWidth + 1;
constexpr int mostBandTaps = 129;

template <class Value>
using StripRun = std::array<Value, stripRun>;

/// The weights along one axis, or for keys only their count.
struct BandTaps {
    constexpr int halo() const { return count - 1; }
    constexpr int ringRows() const { return bandRows + roundedUp(halo(), stripRun); }

    int before = 0;
    int count = 1;
    alignas(16) std::array<float, mostBandTaps> weights{};
};

/// What a total starts from: a weighted sum of floats, or the least of keys.
template <class Value>
constexpr Value noTotal = std::is_integral_v<Value> ? Value(-1) : 0;

__device__ float withTap(float total, float value, float weight) {
    return __fmaf_rn(weight, value, total);
}
__device__ std::uint32_t withTap(std::uint32_t total, std::uint32_t value, float /*weight*/) {
    return min(total, value);
}

/// Gives `slide` a visitor that gathers the totals of a run.
template <class Value, class Slide>
__device__ StripRun<Value> filteredRun(const BandTaps& taps, const Slide& slideWith) {
    StripRun<Value> results{};
    UNROLL for (Value& result : results) result = noTotal<Value>;
    slideWith([&](int tap, const auto& inputOf) {
        UNROLL for (int index = 0; index < stripRun; ++index) results[index] =
            withTap(results[index], inputOf(index), taps.weights[tap]);
    });
    return results;
}

/// Filters down one column of the ring, for the results from `first` on.
template <class Value>
__device__ StripRun<Value> filteredInRing(const BandTaps& taps, const Value* column, int first) {
    constexpr std::ptrdiff_t chunkValues = std::ptrdiff_t{stripRun} * ringPitch;
    const int chunks = taps.ringRows() / stripRun;
    const Value* const last = column + ((chunks - 1) * chunkValues);
    return filteredRun<Value>(taps, [&](const auto& visit) {
        slide<stripRun>(
            column + (first / stripRun % chunks * chunkValues), ringPitch, taps.count,
            [&](const Value* chunk) { return chunk == last ? column : chunk + chunkValues; }, visit);
    });
}

/// A box of scalars that have been filtered along z. Rows that wrap round are stored again in their places.
template <class Scalar>
struct DeepResults {
    using Value = Scalar;

    __device__ Value* at(const Int3& place) const {
        const Int3 own = place - begin;
        return values + ((((std::int64_t{own.z} * size.y) + own.y) * size.x) + own.x);
    }
    __device__ bool address(Int3& place) const {
        if (mode != Address::Wrap) place.y = addressed(place.y, imageSize.y, mode);
        return mode != Address::Border || place.y != beyondBorder;
    }

    template <int Most, class Take>
    __device__ void loadQuads(const Int3& first, const Int3& step, int count, const Take& take) const {
        const Value* const row = at(first);
        std::array<uint4, Most> words{};
        UNROLL for (int index = 0; index < Most; ++index) if (index < count) words[index] =
            __ldg(reinterpret_cast<const uint4*>(&row[std::ptrdiff_t{index} * step.x]));
        UNROLL for (int index = 0; index < Most; ++index) if (index < count)
            take(index, sameBits<Four<Value>>(words[index]));
    }

    __device__ __noinline__ Quad<Value> anyQuad(Int3 place) const {
        if (!address(place)) return {fill, fill, fill, fill};
        const Value* const row = at({begin.x, place.y, place.z});
        Four<Value> quad{};
        UNROLL for (int lane = 0; lane < 4; ++lane) {
            const int x = addressed((place.x + lane) >> channelBits, imageSize.x, mode);
            // A scalar that the box does not hold is one that no result needs.
            const int own = min(
                max((x * (1 << channelBits)) + (lane & ((1 << channelBits) - 1)) - begin.x, 0), size.x - 1);
            quad[lane] = x == beyondBorder ? fill : row[own];
        }
        return sameBits<Quad<Value>>(quad);
    }

    Value* values;
    Int3 begin;
    Int3 size;
    int2 direct;
    int2 varying;
    Int3 imageSize;
    int channelBits;
    Address mode;
    Value fill;
};

/// How many planes from `z` on a thread loads at once. A batch ends at an edge. Beyond one, it repeats a
/// plane or the fill, or else has a single plane.
__device__ int planesInBatch(int z, int most, int depth, Address mode) {
    const bool isInside = z >= 0 && z < depth;
    const int count = z < depth ? min(most, (isInside ? depth : 0) - z) : most;
    return !isInside && (mode == Address::Wrap || mode == Address::Mirror) ? 1 : count;
}

/// Adds a batch of planes, the first of which is tap `done` of the first total, to the totals for which
/// `isTap` holds.
template <class Quads, class Totals, class IsTap>
__device__ void addPlanes(const Quads& quads, const BandTaps& taps, int done, Totals& totals,
                          const IsTap& isTap) {
    UNROLL for (int index = 0; index < static_cast<int>(quads.size()); ++index) {
        UNROLL for (int plane = 0; plane < static_cast<int>(totals.size()); ++plane) {
            const int tap = done + index - plane;
            if (!isTap(index, tap)) continue;
            UNROLL for (int lane = 0; lane < 4; ++lane) totals[plane][lane] =
                withTap(totals[plane][lane], quads[index][lane], taps.weights[tap]);
        }
    }
}

/// A thread filters one quad along z, for a run of planes whose totals it keeps in registers.
template <class Coding, int Run>
__global__ void __launch_bounds__(tileThreads, Run > 8 ? 2 : 3)
    deepKernel(const __grid_constant__ QuadReader<Coding> in, const __grid_constant__ BandTaps taps,
               const __grid_constant__ DeepResults<typename Coding::Value> out) {
    using Value = typename Coding::Value;
    constexpr int batch = 4;
    const auto thread = static_cast<int>(threadIdx.x);
    // Blocks that share planes of the input run together, so that the cache serves all but the first.
    const Int3 block = blockIndex();
    const Int3 own{(64 * block.y) + (thread & 60), (16 * block.z) + (4 * (thread >> 6)) + (thread & 3),
                   Run * block.x};
    if (own.x >= out.size.x || own.y >= out.size.y) return;
    const int length = min(Run, out.size.z - own.z);
    std::array<Four<Value>, Run> totals{};
    UNROLL for (Four<Value>& total : totals)
        total = {noTotal<Value>, noTotal<Value>, noTotal<Value>, noTotal<Value>};

    Int3 row = out.begin + Int3{own.x, own.y, 0};
    row.y = addressed(row.y, in.size.y, in.mode);
    row.z += own.z - taps.before;
    for (int done = 0; done < length + taps.halo();) {
        Int3 at = row + Int3{0, 0, done};
        const bool isInside = at.z >= 0 && at.z < in.size.z;
        const int count = planesInBatch(at.z, min(batch, length + taps.halo() - done), in.size.z, in.mode);
        at.z = addressed(at.z, in.size.z, in.mode);
        std::array<Four<Value>, batch> quads{};
        in.template loadAnyQuads<batch>(at, {0, 0, isInside ? 1 : 0}, count,
                                        [&](int index, const Four<Value>& quad) { quads[index] = quad; });
        if (Run > 8 && count == batch && done >= Run - 1 && done + batch <= taps.count)
            addPlanes(quads, taps, done, totals, [](int, int) { return true; });
        else
            addPlanes(quads, taps, done, totals, [&](int index, int tap) {
                return static_cast<unsigned int>(tap) <
                       static_cast<unsigned int>(index < count ? taps.count : 0);
            });
        done += count;
    }
    Value* result = out.at(out.begin + own);
    UNROLL for (int plane = 0; plane < Run; ++plane) {
        if (plane < length) *reinterpret_cast<uint4*>(result) = sameBits<uint4>(totals[plane]);
        result += std::int64_t{out.size.x} * out.size.y;
    }
}

/// What the march along y needs besides its input and its result.
struct StripPlan {
    StripPlan(const BandTaps& x, const BandTaps& y, int channelBits)
        : alongX(x), alongY(y), margin(roundedUp(x.before << channelBits, 4)),
          width(margin + stripWidth + roundedUp((x.halo() - x.before) << channelBits, 4)) {}

    std::size_t sharedBytes() const {
        return sizeof(float) * ((bandRows * (width + 1)) + (alongY.ringRows() * ringPitch));
    }

    BandTaps alongX;
    BandTaps alongY;
    /// The scalars of a band's row that lie before the strip, and all of them.
    int margin;
    int width;

    int rowsPerBlock = 0;
    bool sharpens = false;
    float amount = 0;
};

template <class Coding>
__device__ void writeRun(const QuadJob<Coding>& job, const StripPlan& plan,
                         const StripRun<typename Coding::Value>& results, const Int3& top) {
    using Value = typename Coding::Value;
    constexpr int count = stripRun / 4;
    const Int3 first = job.out.quadOfColumn(top);
    std::array<Four<Value>, count> quads{};
    UNROLL for (int row = 0; row < stripRun; row += 4) quads[row / 4] =
        rowOfColumns(Four<Value>{results[row], results[row + 1], results[row + 2], results[row + 3]});
    if constexpr (std::is_same_v<Value, float>) {
        if (plan.sharpens && first.x < job.out.box.end.x)
            job.in.template loadAnyQuads<count>(
                first, {0, 4, 0}, count, [&](int index, const Four<float>& values) {
                    UNROLL for (int lane = 0; lane < 4; ++lane) quads[index][lane] =
                        sharpened(values[lane], quads[index][lane], plan.amount);
                });
    }
    UNROLL for (int index = 0; index < count; ++index)
        job.out.write(quads[index], first + Int3{0, 4 * index, 0});
}

template <class Coding, class Reader>
__global__ void __launch_bounds__(tileThreads, 4)
    stripKernel(const __grid_constant__ Reader in, const __grid_constant__ QuadJob<Coding> job,
                const __grid_constant__ StripPlan plan) {
    using Value = typename Coding::Value;
    const int pitch = plan.width + 1;
    auto* const band = sharedMemory<Value>();
    Value* const ring = &band[static_cast<std::ptrdiff_t>(bandRows * pitch)];
    const Int3 corner = job.out.origin() + (blockIndex() * Int3{stripWidth, plan.rowsPerBlock, 1});
    const int length = min(plan.rowsPerBlock, job.out.box.end.y - corner.y);
    const auto thread = static_cast<int>(threadIdx.x);
    // Along x, a warp takes the same run of one channel in each of the band's rows.
    const int stride = 1 << job.in.channelBits;
    const int lane = thread % 32;
    const int runStart = ((thread / 32 & -stride) * stripRun) + (thread / 32 & (stride - 1));
    const int column = thread % stripWidth;

    const int width = min(plan.width, roundedUp(job.out.box.end.x - corner.x, 4) + plan.width - stripWidth);
    const int halo = plan.alongY.halo();

    // Each band brings `count` rows of inputs, and completes the results from `done` on, which is negative at
    // first.
    for (int done = -roundedUp(halo, bandRows); done < length; done += bandRows) {
        const int from = max(done + halo, 0);
        const int count = min(done + bandRows, length) + halo - from;
        loadBox(in, corner + Int3{-plan.margin, from - plan.alongY.before, 0},
                {band, pitch, 0, SmallDivisor(bandRows), width, count});
        __syncthreads();
        if (lane < count) {
            const StripRun<Value> results = filteredRun<Value>(plan.alongX, [&](const auto& visit) {
                slide<stripRun>(
                    &band[(lane * pitch) + plan.margin + runStart - (plan.alongX.before * stride)], stride,
                    plan.alongX.count, visit);
            });
            const int start = ((from + lane) % plan.alongY.ringRows() * ringPitch) + runStart;
            UNROLL for (int index = 0; index < stripRun; ++index) ring[start + (index * stride)] =
                results[index];
        }
        __syncthreads();
        if (const int first = done + (thread / stripWidth * stripRun); done >= 0 && first < length)
            writeRun(job, plan, filteredInRing(plan.alongY, &ring[column], first),
                     corner + Int3{column, first, 0});
    }
}

template <class Coding, class Reader>
void marchStrips(const Reader& in, const QuadJob<Coding>& job, StripPlan plan, const Stream& stream) {
    const Int3 size = job.out.size();
    const auto kernel = stripKernel<Coding, Reader>;
    LaunchShape shape{dim3(divideRoundingUp(size.x, stripWidth), 1, size.z), dim3(tileThreads),
                      plan.sharedBytes()};
    plan.rowsPerBlock =
        bandRows *
        bestRunLength(std::int64_t{shape.grid.x} * shape.grid.z, divideRoundingUp(size.y, bandRows),
                      divideRoundingUp(plan.alongY.halo(), bandRows),
                      stream.recorder().blocksAtOnce(reinterpret_cast<const void*>(kernel), shape));
    shape.grid.y = divideRoundingUp(size.y, plan.rowsPerBlock);
    launch({"filtering along x and y", job.bytes}, kernel, shape, stream, in, job, plan);
}

/// Filters along z and then in each plane, in slabs whose scratch memory stays near 256 MiB.
template <class Coding>
void marchSlabs(const QuadJob<Coding>& job, const StripPlan& plan, const BandTaps& alongZ,
                DeviceBuffer& scratch, const Stream& stream) {
    using Value = typename Coding::Value;
    constexpr std::int64_t usualScalars = 64 << 20;
    const Region whole{job.out.box.begin.template as<std::int64_t>(),
                       job.out.box.end.template as<std::int64_t>()};
    const QuadReader<Coding>& in = job.in;
    const Window across{{plan.alongX.before, 0, 0}, {plan.alongX.count, 1, 1}};
    const Index3 scalars{1 << in.channelBits, 1, 1};
    const Region reach = reachOf(across.inputsOf({whole.begin / scalars, whole.end / scalars}),
                                 in.size.template as<std::int64_t>(), in.mode);
    const int begin = static_cast<int>(reach.begin.x * scalars.x) & ~3;
    const int end = static_cast<int>(reach.end.x * scalars.x);
    const int width = roundedUp(end - begin, 8);
    const auto evenly = [](std::int64_t length, std::int64_t most) {
        return std::min(divideRoundingUp<std::int64_t>(
                            divideRoundingUp(length, divideRoundingUp(length, most)), bandRows) *
                            bandRows,
                        length);
    };
    Index3 slab = whole.size();
    slab.z = evenly(slab.z,
                    std::clamp<std::int64_t>(usualScalars / (width * slab.y), bandRows, slab.z + bandRows));
    slab.y = evenly(slab.y, std::max<std::int64_t>(usualScalars / (width * slab.z), bandRows));
    for (const Region& part : splitIntoTiles(whole, slab)) {
        QuadJob<Coding> own = job;
        own.out = {job.out.rows, Box(part), job.out.coding};
        own.bytes = job.bytes / whole.size().y * part.size().y / whole.size().z * part.size().z;
        Region rows = Window{{0, plan.alongY.before, 0}, {1, plan.alongY.count, 1}}.inputsOf(part);
        if (in.mode != Address::Wrap) rows = reachOf(rows, in.size.template as<std::int64_t>(), in.mode);
        const Int3 size{width, static_cast<int>(rows.size().y), own.out.size().z};
        scratch.resize(0);  // What it holds need not be kept.
        const DeepResults<Value> deep{
            scratch.resize(4 * size.as<std::int64_t>().product()).template as<Value>().data(),
            {begin, static_cast<int>(rows.begin.y), own.out.box.begin.z},
            size,
            {begin, end & ~3},
            in.varying,
            in.size,
            in.channelBits,
            in.mode,
            in.fill};
        const int run = size.z > 8 && alongZ.count > 9 ? 16 : 8;
        launch(
            {"filtering along z", own.bytes}, run == 8 ? deepKernel<Coding, 8> : deepKernel<Coding, 16>,
            {dim3(divideRoundingUp(size.z, run), divideRoundingUp(size.x, 64), divideRoundingUp(size.y, 16)),
             dim3(tileThreads)},
            stream, in, alongZ, deep);
        marchStrips(deep, own, plan, stream);
    }
}

template <class Coding>
bool marchBands(const Convolution& filter, const Coding& coding, const OperationArgs& job,
                DeviceBuffer& scratch, const Stream& stream) {
    const Window& window = filter.window;
    if (!hasNarrowScalars(job) || std::max({window.size.x, window.size.y, window.size.z}) > mostBandTaps)
        return false;
    Vector3<BandTaps> taps;
    for (int axis = 0; axis < 3; ++axis) {
        taps[axis] = {window.before[axis], window.size[axis]};
        std::ranges::copy(filter.weights[axis], taps[axis].weights.begin());
    }
    const std::vector<QuadJob<Coding>> arrays = quadJobsOf(job, filter.border, coding);
    if (StripPlan(taps.x, taps.y, arrays.front().in.channelBits).sharedBytes() >
        stream.device().properties().sharedMemPerBlockOptin)
        return false;
    for (const QuadJob<Coding>& array : arrays) {
        job.task.throwIfCancelled();
        StripPlan plan(taps.x, taps.y, array.in.channelBits);
        plan.sharpens = filter.sharpening.has_value();
        plan.amount = static_cast<float>(filter.sharpening.value_or(0));
        if (window.size.z > 1)
            marchSlabs(array, plan, taps.z, scratch, stream);
        else
            marchStrips(array.in, array, plan, stream);
    }
    return true;
}

}  // namespace

bool applyInBands(const Convolution& convolution, const OperationArgs& job, DeviceBuffer& scratch,
                  const Stream& stream) {
    return marchBands(convolution, job.values<float>(), job, scratch, stream);
}

bool applyInBands(const MinMaxFilter& extreme, const OperationArgs& job, DeviceBuffer& scratch,
                  const Stream& stream) {
    return marchBands({extreme.window, extreme.border}, narrowKeysOf(job, extreme.largest), job, scratch,
                      stream);
}

}  // namespace texelscope::cuda
