#include "core/cuda/filters/Operations.h"
#include "core/cuda/filters/Quads.cuh"
#include "core/cuda/filters/Sliding.cuh"

namespace texelscope::cuda {
namespace {

// A block marches a strip of 128 scalars along y, in bands of 32 rows. Each band is filtered along x into a
// ring in shared memory, from which the filter along y reads. A window that is deep is first filtered along
// z, by the same kind of march, into scratch memory.

constexpr int stripWidth = 128;
constexpr int bandRows = 32;
constexpr int stripRun = 16;
/// A march along z takes its strip as four rows of 32 scalars, which each start on another bank.
constexpr int deepRowPitch = 33;
constexpr int ringPitch = (4 * deepRowPitch) + 1;
constexpr int mostBandTaps = 129;

template <class Value>
using StripRun = std::array<Value, stripRun>;

/// The weights along one axis, or for keys only their count.
struct BandTaps {
    constexpr int halo() const { return count - 1; }
    constexpr int ringRows() const { return bandRows + roundedUp(halo(), stripRun); }

    int before = 0;
    int count = 1;
    std::array<float, mostBandTaps> weights{};
};

/// Gives `slide` a visitor that gathers weighted sums of floats, or the least of keys.
template <class Value, class Slide>
__device__ StripRun<Value> filteredRun(const BandTaps& taps, const Slide& slideWith) {
    StripRun<Value> results{};
    if constexpr (std::is_integral_v<Value>) {
        UNROLL for (Value& result : results) result = ~Value{0};
    }
    slideWith([&](int tap, const auto& inputOf) {
        UNROLL for (int index = 0; index < stripRun; ++index) {
            if constexpr (std::is_integral_v<Value>)
                results[index] = min(results[index], inputOf(index));
            else
                results[index] = __fmaf_rn(taps.weights[tap], inputOf(index), results[index]);
        }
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

/// Calls `visit(done, from, count)` for each band of a march over `length` results. The band brings `count`
/// inputs from `from` on, and completes the results from `done` on, which is negative at first.
template <class Visitor>
__device__ void forEachBand(const BandTaps& taps, int length, const Visitor& visit) {
    for (int done = -roundedUp(taps.halo(), bandRows); done < length; done += bandRows) {
        const int from = max(done + taps.halo(), 0);
        visit(done, from, min(done + bandRows, length) + taps.halo() - from);
    }
}

/// A box of scalars that have been filtered along z. It holds the border too, so reading needs no addressing.
template <class Scalar>
struct DeepResults {
    using Value = Scalar;

    __device__ Value* at(const Int3& place) const {
        const Int3 own = place - begin;
        return values + ((((std::int64_t{own.z} * size.y) + own.y) * size.x) + own.x);
    }
    __device__ bool request(const Int3& place, uint4& words) const {
        words = *reinterpret_cast<const uint4*>(at({min(place.x, begin.x + size.x - 4), place.y, place.z}));
        return true;
    }
    __device__ static Four<Value> decoded(const uint4& words) { return sameBits<Four<Value>>(words); }
    __device__ Quad<Value> gathered(const Int3& place) const {
        return *reinterpret_cast<const Quad<Value>*>(at(place));
    }

    Value* values;
    Int3 begin;
    Int3 size;
};

template <class Coding>
__global__ void __launch_bounds__(tileThreads, 4)
    deepKernel(const __grid_constant__ QuadReader<Coding> in, const __grid_constant__ BandTaps taps,
               const __grid_constant__ DeepResults<typename Coding::Value> out, int planesPerBlock) {
    using Value = typename Coding::Value;
    auto* const ring = sharedMemory<Value>();
    const Int3 corner = out.begin + (blockIndex() * Int3{32, 4, planesPerBlock});
    const int length = min(planesPerBlock, out.begin.z + out.size.z - corner.z);
    const auto thread = static_cast<int>(threadIdx.x);
    const Int3 own{thread % 32, thread / 32 % 4, thread / stripWidth * stripRun};
    const std::int64_t planePitch = std::int64_t{out.size.x} * out.size.y;
    const int ringRows = taps.ringRows();
    forEachBand(taps, length, [&](int done, int from, int count) {
        loadBox(in, corner + Int3{0, 0, from - taps.before}, {32, 4}, 4 * count, ring,
                [&, start = from % ringRows](const Int3& offset) {
                    const int row = start + offset.z;
                    return ((row < ringRows ? row : row - ringRows) * ringPitch) + (offset.y * deepRowPitch) +
                           offset.x;
                });
        if (done < 0) return;
        __syncthreads();
        if (const int first = done + own.z; first < length) {
            const StripRun<Value> results =
                filteredInRing(taps, &ring[(own.y * deepRowPitch) + own.x], first);
            Value* result = out.at(corner + own + Int3{0, 0, done});
            UNROLL for (int index = 0; index < stripRun;
                        ++index, result += planePitch) if (first + index < length)* result = results[index];
        }
        __syncthreads();
    });
}

/// What the march along y needs besides its input and its result.
struct StripPlan {
    StripPlan(const BandTaps& x, const BandTaps& y, int channelBits)
        : alongX(x), alongY(y), margin(roundedUp(x.before << channelBits, 4)),
          width(margin + stripWidth + roundedUp((x.halo() - x.before) << channelBits, 4)),
          band(width, bandRows) {}

    std::size_t sharedBytes() const {
        return sizeof(float) * ((bandRows * (width + 1)) + (alongY.ringRows() * ringPitch));
    }

    BandTaps alongX;
    BandTaps alongY;
    /// The scalars of a band's row that lie before the strip, and all of them.
    int margin;
    int width;
    QuadBox band;
    int rowsPerBlock = 0;
    bool sharpens = false;
    float amount = 0;
};

template <class Coding>
__device__ void writeRun(const QuadJob<Coding>& job, const StripPlan& plan,
                         const StripRun<typename Coding::Value>& results, const Int3& top) {
    UNROLL for (int row = 0; row < stripRun; row += 4) {
        const Int3 at = job.out.quadOfColumn(top + Int3{0, row, 0});
        auto quad =
            rowOfColumns(std::array{results[row], results[row + 1], results[row + 2], results[row + 3]});
        if constexpr (std::is_same_v<typename Coding::Value, float>) {
            if (plan.sharpens) {
                const Four<float> values = job.in(at);
                UNROLL for (int lane = 0; lane < 4; ++lane) quad[lane] =
                    sharpened(values[lane], quad[lane], plan.amount);
            }
        }
        job.out.write(quad, at);
    }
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

    forEachBand(plan.alongY, length, [&](int done, int from, int count) {
        loadBox(in, corner + Int3{-plan.margin, from - plan.alongY.before, 0}, plan.band, count, band,
                [&](const Int3& offset) { return (offset.y * pitch) + offset.x; });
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
    });
}

/// The length that each block of a kernel marches, which is whole bands.
template <class Kernel>
int marchLength(Kernel kernel, const LaunchShape& shape, int length, const BandTaps& taps,
                const Stream& stream) {
    const std::int64_t tiles = std::int64_t{shape.grid.x} * shape.grid.y * shape.grid.z;
    return bandRows *
           bestRunLength(tiles, divideRoundingUp(length, bandRows), divideRoundingUp(taps.halo(), bandRows),
                         stream.recorder().blocksAtOnce(reinterpret_cast<const void*>(kernel), shape));
}

template <class Coding, class Reader>
void marchStrips(const Reader& in, const QuadJob<Coding>& job, StripPlan plan, const Stream& stream) {
    const Int3 size = job.out.size();
    const auto kernel = stripKernel<Coding, Reader>;
    LaunchShape shape{dim3(divideRoundingUp(size.x, stripWidth), 1, size.z), dim3(tileThreads),
                      plan.sharedBytes()};
    plan.rowsPerBlock = marchLength(kernel, shape, size.y, plan.alongY, stream);
    shape.grid.y = divideRoundingUp(size.y, plan.rowsPerBlock);
    launch({"filtering along x and y", job.bytes}, kernel, shape, stream, in, job, plan);
}

std::size_t ringBytesOf(const BandTaps& taps) {
    return sizeof(float) * taps.ringRows() * ringPitch;
}

/// Filters along z and then in each plane, in slabs whose scratch memory stays near 128 MiB.
template <class Coding>
void marchSlabs(const QuadJob<Coding>& job, const StripPlan& plan, const BandTaps& alongZ,
                DeviceBuffer& scratch, const Stream& stream) {
    using Value = typename Coding::Value;
    constexpr std::int64_t usualScalars = 32 << 20;
    const Region whole{job.out.box.begin.template as<std::int64_t>(),
                       job.out.box.end.template as<std::int64_t>()};
    const int width = roundedUp(job.out.size().x + plan.width - stripWidth, 32);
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
        own.out.box = Box(part);
        own.bytes = job.bytes / whole.size().y * part.size().y / whole.size().z * part.size().z;
        const Int3 size{width, roundedUp(own.out.size().y + plan.alongY.halo(), 4), own.out.size().z};
        scratch.resize(0);  // What it holds need not be kept.
        const DeepResults<Value> deep{
            scratch.resize(4 * size.as<std::int64_t>().product()).template as<Value>().data(),
            own.out.origin() - Int3{plan.margin, plan.alongY.before, 0}, size};
        LaunchShape shape{dim3(size.x / 32, size.y / 4), dim3(tileThreads), ringBytesOf(alongZ)};
        const int planes = marchLength(deepKernel<Coding>, shape, size.z, alongZ, stream);
        shape.grid.z = divideRoundingUp(size.z, planes);
        launch({"filtering along z", own.bytes}, deepKernel<Coding>, shape, stream, job.in, alongZ, deep,
               planes);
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
    if (std::max(StripPlan(taps.x, taps.y, arrays.front().in.channelBits).sharedBytes(),
                 ringBytesOf(taps.z)) > stream.device().properties().sharedMemPerBlockOptin)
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
