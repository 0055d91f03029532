#include "core/cuda/Channels.cuh"
#include "core/cuda/Operations.h"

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
    const Quad<float>* weights = nullptr;
    /// Where each input is, from the first that the region's first texel needs, or `beyondBorder`.
    const Quad<int>* places = nullptr;
};

/// The results from the `first` of the region on: weighted sums of floats, or the least of keys.
template <class Value, class Load>
__device__ LineRun<Value> filterLine(const AxisTaps& taps, int first, Value fill, const Load& load) {
    constexpr int quads = runLength / 4;
    const auto loadRun = [&](int from, int wanted, Value* out) {
        UNROLL
        for (int quad = 0; quad < quads; ++quad) {
            std::array<int, 4> places;
            taps.places[(from / 4) + quad].copyTo(places.data());
            UNROLL
            for (int index = 0; index < 4; ++index) {
                out[(4 * quad) + index] = fill;
                if (places[index] != beyondBorder && (4 * quad) + index < wanted)
                    out[(4 * quad) + index] = load(places[index]);
            }
        }
    };
    std::array<Value, std::size_t{2} * runLength> window;
    LineRun<Value> results;
    UNROLL
    for (int index = 0; index < runLength; ++index)
        results[index] = std::is_integral_v<Value> ? Value(-1) : 0;
    loadRun(first, runLength, window.data());
    for (int done = 0; done < taps.count; done += runLength) {
        loadRun(first + done + runLength, taps.count - done - 1, &window[runLength]);
        LineRun<float> weights;
        UNROLL
        for (int quad = 0; quad < quads; ++quad) taps.weights[(done / 4) + quad].copyTo(&weights[4 * quad]);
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

/// Neighbouring threads take neighbouring rows, which a texture serves as well as neighbouring columns.
template <class Coding, bool Plain>
__global__ void passAlongX(const __grid_constant__ ChannelJob<Coding> job, AxisTaps taps,
                           ScratchBox<typename Coding::Value> out) {
    using Value = typename Coding::Value;
    const Int3 size = out.box.end - out.box.begin;
    forEachTexel(Box(Region::whole({size.y, divideRoundingUp(size.x, runLength), size.z})),
                 [&](const Int3& item) {
                     const Int3 first = out.box.begin + Int3{item.y * runLength, item.x, item.z};
                     const LineRun<Value> results =
                         filterLine(taps, first.x - job.box.begin.x, job.in.fill, [&](int x) -> Value {
                             if constexpr (Plain)
                                 return sameBits<Value>(
                                     job.in.plainBits(centreOf(x), centreOf(first.y), centreOf(first.z)));
                             else
                                 return job.in({x, first.y, first.z});
                         });
                     UNROLL
                     for (int index = 0; index < runLength; index += 4)
                         if (first.x + index < out.box.end.x)
                             reinterpret_cast<Quad<Value>&>(out(first + Int3{index, 0, 0})) = {
                                 results[index], results[index + 1], results[index + 2], results[index + 3]};
                 });
}

/// Without scratch memory in `out`, it writes the result's array.
template <class Coding, int Axis>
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
        const LineRun<Value> results = filterLine(taps, item.y * runLength, job.in.fill,
                                                  [&](int place) { return line[place * stride]; });
        const auto writeAll = [&](const auto& write) {
            UNROLL
            for (int index = 0; index < runLength; ++index, ++texel[Axis])
                if (texel[Axis] < out.box.end[Axis]) write(results[index], index);
        };
        if (Axis == 1 && out.values != nullptr)
            writeAll([&, first = &out(texel)](Value value, int index) { first[index * stride] = value; });
        else
            writeAll([&](Value value, int) { job.template write<Axis == 2>(value, texel); });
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
    Vector3<std::span<const float>> weights;
};

/// Appends the weights and the places of each axis, and returns where they begin.
Vector3<std::array<std::size_t, 2>> appendTables(std::vector<int>& words, const PassPlan& plan,
                                                 const Assignment& job, const Region& reach) {
    const Region inputs = plan.window.inputsOf(job.region);
    const auto padded = [&](int with) {
        words.resize((divideRoundingUp<std::size_t>(words.size(), runLength) + 2) * runLength, with);
    };
    Vector3<std::array<std::size_t, 2>> offsets;
    for (int axis = 0; axis < 3; ++axis) {
        offsets[axis][0] = words.size();
        for (int tap = 0; tap < plan.window.size[axis]; ++tap)
            words.push_back(plan.weights[axis].empty() ? 0 : sameBits<int>(plan.weights[axis][tap]));
        padded(0);
        offsets[axis][1] = words.size();
        for (std::int64_t index = inputs.begin[axis]; index < inputs.end[axis]; ++index) {
            const int place =
                addressed(static_cast<int>(index), static_cast<int>(job.in.storage->shape().size[axis]),
                          plan.border.mode);
            words.push_back(place == beyondBorder || axis == 0 ? place
                                                               : place - static_cast<int>(reach.begin[axis]));
        }
        padded(beyondBorder);
    }
    return offsets;
}

template <class Coding>
auto firstPassFor(const ChannelReader<Coding>& in) {
    if constexpr (std::is_same_v<Coding, ValueCoding<float>>) {
        if (in.channel.isPlain && in.coding.isPlain && in.coding.kind == ScalarKind::Float)
            return passAlongX<Coding, true>;
    }
    return passAlongX<Coding, false>;
}

template <class Coding>
void runPasses(const PassPlan& plan, const Coding& coding, const Assignment& job, DeviceBuffer& scratch,
               const Stream& stream) {
    using Value = typename Coding::Value;
    constexpr std::int64_t scalarBytes = sizeof(Value);
    constexpr std::int64_t usualBytes = 64 << 20;
    const Region reach =
        reachOf(plan.window.inputsOf(job.region), job.in.storage->shape().size, plan.border.mode);
    const bool alongZ = plan.window.size.z > 1;
    const auto boxesOf = [&](const Region& band, Value* memory) {
        const ScratchBox<Value> first{memory, Box({{band.begin.x, reach.begin.y, reach.begin.z},
                                                   {band.end.x, reach.end.y, reach.end.z}})};
        return std::pair(first,
                         ScratchBox<Value>{alongZ && memory != nullptr ? memory + first.count() : nullptr,
                                           Box({{band.begin.x, band.begin.y, reach.begin.z},
                                                {band.end.x, band.end.y, reach.end.z}})});
    };
    const std::int64_t width =
        std::max<std::int64_t>(usualBytes / (scalarBytes * reach.size().y * reach.size().z) / 32, 1) * 32;
    const std::vector<Region> bands = splitAlong(job.region, 0, width);

    std::vector<int> words;
    const auto offsets = appendTables(words, plan, job, reach);
    const std::int64_t tableBytes = 4 * std::ssize(words);
    const auto [widest, second] = boxesOf(bands.front(), nullptr);
    scratch.resize(0);  // What it holds need not be kept.
    const BufferView memory =
        scratch.resize(tableBytes + (scalarBytes * (widest.count() + (alongZ ? second.count() : 0))));
    copyAsync({words.data(), tableBytes}, memory.part(0, tableBytes), stream);
    const auto tapsAlong = [&](int axis) {
        const int* const tables = memory.as<int>().data();
        return AxisTaps{plan.window.size[axis],
                        reinterpret_cast<const Quad<float>*>(tables + offsets[axis][0]),
                        reinterpret_cast<const Quad<int>*>(tables + offsets[axis][1])};
    };

    forEachChannel(job, plan.border, coding, [&](const ChannelJob<Coding>& channel) {
        for (const Region& band : bands) {
            const auto [afterX, afterY] = boxesOf(band, reinterpret_cast<Value*>(&memory.as()[tableBytes]));
            const Int3 size = band.size().as<int>();
            const Int3 reached = reach.size().as<int>();
            const auto runs = [](int length) { return divideRoundingUp(length, runLength); };
            launch(
                {"filtering along x", afterX.count() * (scalarBytes + bytesOf(job.in.storage->shape().type))},
                firstPassFor(channel.in), passShape(reached.y, runs(size.x), reached.z), stream, channel,
                tapsAlong(0), afterX);
            launch({"filtering along y", scalarBytes * (afterX.count() + afterY.count())},
                   passAcrossRows<Coding, 1>, passShape(size.x, runs(size.y), reached.z), stream, channel,
                   tapsAlong(1), afterX, afterY);
            if (alongZ)
                launch({"filtering along z",
                        (scalarBytes * afterY.count()) + (band.texels() * channel.out.bytes)},
                       passAcrossRows<Coding, 2>, passShape(size.x, runs(size.z), size.y), stream, channel,
                       tapsAlong(2), afterY, {nullptr, Box(band)});
        }
    });
}

}  // namespace

void applyInPasses(const Convolution& convolution, const Assignment& job, DeviceBuffer& scratch,
                   const Stream& stream) {
    const auto& [x, y, z] = convolution.weights;
    runPasses({convolution.window, convolution.border, {x, y, z}}, job.values<float>(), job, scratch, stream);
}

void applyInPasses(const Extreme& extreme, const Assignment& job, DeviceBuffer& scratch,
                   const Stream& stream) {
    job.visitKeys(extreme.largest, [&](const auto& coding) {
        runPasses({extreme.window, extreme.border, {}}, coding, job, scratch, stream);
    });
}

}  // namespace texelscope::cuda
