#include "core/cuda/filters/Channels.cuh"
#include "core/cuda/filters/Operations.h"

// A thread makes a run of neighbours along the axis from a window that slides through its registers, so any
// number of taps costs few loads. The pass along x is first and alone reads the array. So a region can be cut
// along x to bound the scratch memory, and no texel is filtered twice.

namespace texelscope::cuda {
namespace {

constexpr int runLength = 16;

template <class Value>
using LineRun = std::array<Value, runLength>;

/// The taps along one axis. Both tables are padded, so that they can be read in whole runs.
struct AxisTaps {
    int count = 0;
    /// The weights: floats or doubles, as WeightFor says.
    const void* weights = nullptr;
    /// Where each input is, from the first that the region's first texel needs, or `beyondBorder`.
    const Quad<int>* places = nullptr;
    /// Whether the last pass sharpens, and by how much.
    bool sharpens = false;
    double amount = 0;
};

/// A run of results: weighted sums of floats, or the least of keys. `loadRun(from, wanted, out)` gives a run
/// of inputs, counted from the first one, of which only the first `wanted` matter.
template <class Value, class Load>
__device__ LineRun<Value> filterLine(const AxisTaps& taps, const Load& loadRun) {
    std::array<Value, std::size_t{2} * runLength> window;
    LineRun<Value> results;
    UNROLL
    for (int index = 0; index < runLength; ++index)
        results[index] = std::is_integral_v<Value> ? Value(-1) : 0;
    loadRun(0, runLength, window.data());
    for (int done = 0; done < taps.count; done += runLength) {
        loadRun(done + runLength, taps.count - done - 1, &window[runLength]);
        LineRun<WeightFor<Value>> weights;
        UNROLL
        for (int tap = 0; tap < runLength; tap += 4)
            static_cast<const Quad<WeightFor<Value>>*>(taps.weights)[(done / 4) + (tap / 4)].copyTo(
                &weights[tap]);
        UNROLL
        for (int tap = 0; tap < runLength; ++tap) {
            if (done + tap >= taps.count) break;
            UNROLL
            for (int index = 0; index < runLength; ++index) {
                if constexpr (std::is_integral_v<Value>)
                    results[index] = lesser(results[index], window[tap + index]);
                else
                    results[index] += weights[tap] * window[tap + index];
            }
        }
        UNROLL
        for (int index = 0; index < runLength; ++index) window[index] = window[index + runLength];
    }
    return results;
}

/// A box of one channel in scratch memory, whose rows are whole quads.
template <class Value>
struct ScratchBox {
    constexpr std::int64_t pitch() const {
        return divideRoundingUp(box.end.x - box.begin.x, 4) * std::int64_t{4};
    }
    constexpr std::int64_t planePitch() const { return pitch() * (box.end.y - box.begin.y); }
    constexpr std::int64_t count() const { return planePitch() * (box.end.z - box.begin.z); }
    __device__ Value& operator()(const Int3& texel) const {
        const Int3 own = texel - box.begin;
        return values[(own.z * planePitch()) + (own.y * pitch()) + own.x];
    }

    Value* values;
    Box box;
};

/// The pass along x has blocks of 32 rows by 4 runs, or fewer rows if those would not fit shared memory.
struct RowTile {
    static constexpr int runs = 4;
    static constexpr int width = runs * runLength;

    RowTile(int taps, std::size_t quadBytes)
        : quads(((width + (divideRoundingUp(taps, runLength) * runLength)) / 4) | 1),
          rows(static_cast<int>(std::min<std::size_t>((48 << 10) / (quadBytes * quads), 32))),
          bytes(quadBytes * quads * rows) {}

    /// The number of quads in a row of inputs. An odd number keeps neighbouring rows on different banks.
    int quads;
    int rows;
    std::size_t bytes;
};

/// Fetches a tile's rows. A warp fetches along a row, and a thread has a fetch in flight for each of its
/// rows.
template <class Coding>
__device__ void fetchRows(const ChannelReader<Coding>& in, const int* places, int count, const Int3& corner,
                          int rows, typename Coding::Value* values, int pitch) {
    constexpr int batch = 32 / RowTile::runs;
    const auto rowOf = [](int index) { return static_cast<int>(threadIdx.y) + (index * RowTile::runs); };
    for (int column = static_cast<int>(threadIdx.x); column < count; column += 32) {
        const int x = places[column];
        if (x == beyondBorder || !hasColumns(in.channel)) {
            for (int index = 0; rowOf(index) < rows; ++index)
                values[(rowOf(index) * pitch) + column] =
                    x == beyondBorder ? in.fill : in.ofAnyArray({x, corner.y + rowOf(index), corner.z});
            continue;
        }
        const auto bits = columnOf<batch>(in.channel, {x, corner.y + rowOf(0), corner.z}, RowTile::runs);
        UNROLL
        for (int index = 0; index < batch; ++index)
            if (rowOf(index) < rows) values[(rowOf(index) * pitch) + column] = in.coding.decode(bits[index]);
    }
}

/// Filters along x. A block brings its rows to shared memory, where neighbouring threads then take
/// neighbouring rows.
template <class Coding>
__global__ void passAlongX(const __grid_constant__ ChannelJob<Coding> job, AxisTaps taps, RowTile tile,
                           ScratchBox<typename Coding::Value> out) {
    using Value = typename Coding::Value;

    const Int3 block = Vector3<unsigned int>{blockIdx.y, blockIdx.x, blockIdx.z}.as<int>();
    const Int3 corner = out.box.begin + Int3{block.x * RowTile::width, block.y * tile.rows, block.z};
    const int rows = min(tile.rows, out.box.end.y - corner.y);
    fetchRows(job.in, reinterpret_cast<const int*>(taps.places) + (corner.x - job.box.begin.x),
              min(RowTile::width, out.box.end.x - corner.x) + taps.count - 1, corner, rows,
              sharedMemory<Value>(), 4 * tile.quads);
    __syncthreads();

    auto* const quads = sharedMemory<Quad<Value>>();
    const int row = static_cast<int>(threadIdx.x);
    Quad<Value>* const line = quads + (row * tile.quads) + (threadIdx.y * runLength / 4);
    LineRun<Value> results{};
    if (row < rows)
        results = filterLine<Value>(taps, [&](int from, int /*wanted*/, Value* values) {
            UNROLL
            for (int index = 0; index < runLength; index += 4)
                line[(from + index) / 4].copyTo(&values[index]);
        });
    __syncthreads();

    // The results go through shared memory too, so that a warp writes whole rows.
    UNROLL
    for (int index = 0; index < runLength; index += 4)
        if (row < rows)
            line[index / 4] = {results[index], results[index + 1], results[index + 2], results[index + 3]};
    __syncthreads();
    constexpr int rowQuads = RowTile::width / 4;
    for (int index = (static_cast<int>(threadIdx.y) * 32) + row; index < rows * rowQuads;
         index += 32 * RowTile::runs)
        if (const Int3 texel = corner + Int3{index % rowQuads * 4, index / rowQuads, 0};
            texel.x < out.box.end.x)
            reinterpret_cast<Quad<Value>&>(out(texel)) =
                quads[(index / rowQuads * tile.quads) + (index % rowQuads)];
}

/// The first `wanted` of a run of inputs from a line of scratch memory.
template <class Value>
__device__ void loadAcrossRows(const Quad<int>* table, int wanted, const Value* line, std::int64_t stride,
                               Value fill, Value* values) {
    LineRun<int> places;
    UNROLL
    for (int index = 0; index < runLength; ++index) {
        if (index % 4 == 0) table[index / 4].copyTo(&places[index]);
        values[index] = fill;
        if (places[index] != beyondBorder && index < wanted) values[index] = line[places[index] * stride];
    }
}

/// Filters along y or z. If `out` has no scratch memory, the kernel writes the result's array.
template <class Coding, int Axis>
// NOLINTNEXTLINE(readability-function-cognitive-complexity): the lambdas keep a run in registers.
__global__ void passAcrossRows(const __grid_constant__ ChannelJob<Coding> job, AxisTaps taps,
                               ScratchBox<typename Coding::Value> in,
                               ScratchBox<typename Coding::Value> out) {
    using Value = typename Coding::Value;
    const Int3 size = out.box.end - out.box.begin;
    const Index3 items{size.x, divideRoundingUp(size[Axis], runLength), size[3 - Axis]};
    const std::int64_t stride = Axis == 1 ? in.pitch() : in.planePitch();
    forEachTexel(Box(Region::whole(items)), [&](const Int3& item) {
        Int3 texel = out.box.begin + (Axis == 1 ? Int3{item.x, item.y * runLength, item.z}
                                                : Int3{item.x, item.z, item.y * runLength});
        Int3 start = texel;
        start[Axis] = in.box.begin[Axis];
        const Value* const line = &in(start);
        const LineRun<Value> results = filterLine<Value>(taps, [&](int from, int wanted, Value* values) {
            loadAcrossRows(&taps.places[((item.y * runLength) + from) / 4], wanted, line, stride, job.in.fill,
                           values);
        });
        const auto writeAll = [&](const auto& write) {
            UNROLL
            for (int index = 0; index < runLength; ++index, ++texel[Axis])
                if (texel[Axis] < out.box.end[Axis]) write(results[index], index);
        };
        if (Axis == 1 && out.values != nullptr)
            writeAll([&, first = &out(texel)](Value value, int index) { first[index * stride] = value; });
        else
            writeAll([&](Value value, int) {
                if constexpr (std::is_floating_point_v<Value>) {
                    if (taps.sharpens)
                        value = sharpened(job.in(texel), value, static_cast<Value>(taps.amount));
                }
                if (job.out.kind == ArrayKind::Linear)
                    job.write(value, texel);
                else
                    job.template write<Axis == 2>(value, texel);
            });
    });
}

/// A grid for `forEachTexel` with 128 threads to a block.
LaunchShape passShape(int across, int runs, int planes) {
    const int rows = std::min(runs, 4);
    return {dim3(divideRoundingUp(across, 32), std::min(divideRoundingUp(runs, rows), 65535), planes),
            dim3(32, rows)};
}

struct PassPlan {
    Window window;
    Border border;
    Vector3<std::span<const double>> weights;
    std::optional<double> sharpening;
};

/// Appends the weights and the places of each axis, and returns where they begin.
template <class Weight>
Vector3<std::array<std::size_t, 2>> appendTables(std::vector<int>& words, const PassPlan& plan,
                                                 const OperationArgs& job, const Region& reach) {
    const Region inputs = plan.window.inputsOf(job.region);
    const auto padded = [&](int with) {
        words.resize((divideRoundingUp<std::size_t>(words.size(), runLength) + 2) * runLength, with);
    };
    Vector3<std::array<std::size_t, 2>> offsets;
    for (int axis = 0; axis < 3; ++axis) {
        offsets[axis][0] = words.size();
        for (int tap = 0; tap < plan.window.size[axis]; ++tap) {
            const auto weight = static_cast<Weight>(plan.weights[axis].empty() ? 0 : plan.weights[axis][tap]);
            std::ranges::copy(sameBits<std::array<int, sizeof weight / sizeof(int)>>(weight),
                              std::back_inserter(words));
        }
        padded(0);
        offsets[axis][1] = words.size();
        for (std::int64_t index = inputs.begin[axis]; index < inputs.end[axis]; ++index) {
            const int place =
                addressed(static_cast<int>(index), static_cast<int>(job.in().storage->shape().size[axis]),
                          plan.border.mode);
            words.push_back(place == beyondBorder || axis == 0 ? place
                                                               : place - static_cast<int>(reach.begin[axis]));
        }
        padded(beyondBorder);
    }
    return offsets;
}

template <class Coding>
void runPasses(const PassPlan& plan, const Coding& coding, const OperationArgs& job, DeviceBuffer& scratch,
               const Stream& stream) {
    using Value = typename Coding::Value;
    constexpr std::int64_t scalarBytes = sizeof(Value);
    constexpr std::int64_t usualBytes = 64 << 20;
    const Region reach =
        reachOf(plan.window.inputsOf(job.region), job.in().storage->shape().size, plan.border.mode);
    const bool alongZ = plan.window.size.z > 1;
    const auto boxesOf = [&](const Region& slab, Value* memory) {
        const ScratchBox<Value> first{memory, Box({{slab.begin.x, reach.begin.y, reach.begin.z},
                                                   {slab.end.x, reach.end.y, reach.end.z}})};
        return std::pair(first,
                         ScratchBox<Value>{alongZ && memory != nullptr ? memory + first.count() : nullptr,
                                           Box({{slab.begin.x, slab.begin.y, reach.begin.z},
                                                {slab.end.x, slab.end.y, reach.end.z}})});
    };
    const std::int64_t width =
        std::max<std::int64_t>(usualBytes / (scalarBytes * reach.size().y * reach.size().z) / 32, 1) * 32;
    const RowTile tile(plan.window.size.x, sizeof(Quad<Value>));
    const std::vector<Region> slabs = splitAlong(job.region, 0, width);

    std::vector<int> words;
    const auto offsets = appendTables<WeightFor<Value>>(words, plan, job, reach);
    const std::int64_t tableBytes = 4 * std::ssize(words);
    const auto [widest, second] = boxesOf(slabs.front(), nullptr);
    scratch.resize(0);  // What it holds need not be kept.
    const BufferView memory =
        scratch.resize(tableBytes + (scalarBytes * (widest.count() + (alongZ ? second.count() : 0))));
    copyAsync({words.data(), tableBytes}, memory.part(0, tableBytes), stream);
    const auto tapsAlong = [&](int axis) {
        const int* const tables = memory.as<int>().data();
        return AxisTaps{plan.window.size[axis], tables + offsets[axis][0],
                        reinterpret_cast<const Quad<int>*>(tables + offsets[axis][1]),
                        plan.sharpening.has_value(), plan.sharpening.value_or(0)};
    };

    forEachChannel(job, plan.border, coding, [&](const ChannelJob<Coding>& channel) {
        for (const Region& slab : slabs) {
            const auto [afterX, afterY] = boxesOf(slab, reinterpret_cast<Value*>(&memory.as()[tableBytes]));
            const Int3 size = slab.size().as<int>();
            const Int3 reached = reach.size().as<int>();
            const auto runs = [](int length) { return divideRoundingUp(length, runLength); };
            launch({"filtering along x",
                    afterX.count() * (scalarBytes + bytesOf(job.in().storage->shape().type))},
                   passAlongX<Coding>,
                   {dim3(divideRoundingUp(reached.y, tile.rows), divideRoundingUp(size.x, RowTile::width),
                         reached.z),
                    dim3(32, RowTile::runs), tile.bytes},
                   stream, channel, tapsAlong(0), tile, afterX);
            launch({"filtering along y", scalarBytes * (afterX.count() + afterY.count())},
                   passAcrossRows<Coding, 1>, passShape(size.x, runs(size.y), reached.z), stream, channel,
                   tapsAlong(1), afterX, afterY);
            if (alongZ)
                launch({"filtering along z",
                        (scalarBytes * afterY.count()) + (slab.texels() * channel.out.bytes)},
                       passAcrossRows<Coding, 2>, passShape(size.x, runs(size.z), size.y), stream, channel,
                       tapsAlong(2), afterY, {nullptr, Box(slab)});
        }
    });
}

}  // namespace

void applyInPasses(const Convolution& convolution, const OperationArgs& job, DeviceBuffer& scratch,
                   const Stream& stream) {
    const auto& [x, y, z] = convolution.weights;
    const PassPlan plan{convolution.window, convolution.border, {x, y, z}, convolution.sharpening};
    job.visitValues([&](const auto& coding) { runPasses(plan, coding, job, scratch, stream); });
}

void applyInPasses(const MinMaxFilter& extreme, const OperationArgs& job, DeviceBuffer& scratch,
                   const Stream& stream) {
    job.visitKeys(extreme.largest, [&](const auto& coding) {
        runPasses({extreme.window, extreme.border, {}}, coding, job, scratch, stream);
    });
}

}  // namespace texelscope::cuda
