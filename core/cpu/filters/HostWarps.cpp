#include "core/cpu/Lanes.h"
#include "core/cpu/filters/HostOperations.h"
#include "core/cpu/filters/Rows.h"
#include <bit>
#include <tbb/parallel_for.h>

namespace texelscope {
namespace {

// A warp reads its input in place. The places of a run of texels are found in vectors, once for all channels.

constexpr int warpRun = 64;

/// The floors and the fractions of a run's places, each after a shift.
struct RunPlaces {
    RunPlaces(const IndexMap& map, const Int3& first, int count, double shift) {
        const IndexMap own = map;
        const auto texel = [&](int index) { return (first + Int3{index, 0, 0}).as<double>(); };
        const auto split = [&](int axis, int index, double place) {
            const auto truncated = static_cast<int>(place + shift);
            const int floor = static_cast<int>(truncated - (truncated > place + shift ? 1.0 : 0.0));
            floors[axis][index] = floor;
            fractions[axis][index] = place - floor;
        };
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; ++axis) {
            if (own.rows[axis].x == 0) {
                split(axis, 0, own.along(axis, texel(0)));
                floors[axis].fill(int{floors[axis][0]});
                fractions[axis].fill(double{fractions[axis][0]});
            } else if (own.firstPlace[axis] < 0) {
                for (int index = 0; index < warpRun; ++index)
                    split(axis, index, own.affineAlong(axis, texel(index)));
            } else {
                for (int index = 0; index < count; ++index) split(axis, index, own.along(axis, texel(index)));
            }
        }
    }

    Int3 floorOf(int index) const { return {floors[0][index], floors[1][index], floors[2][index]}; }
    Real3 fractionOf(int index) const {
        return {fractions[0][index], fractions[1][index], fractions[2][index]};
    }

    std::array<std::array<int, warpRun>, 3> floors;
    std::array<std::array<double, warpRun>, 3> fractions;
};

/// Finds texels in the host's copy of an image.
struct TexelFinder {
    TexelFinder(const Storage& image, Address border)
        : first(image.hostBytes()), size(image.shape().size.as<int>()),
          strides(Index3{1, size.x, std::int64_t{size.x} * size.y} * image.shape().texelBytes()),
          mode(border) {}

    bool holds(const Int3& begin, const Int3& last) const {
        return (begin.x | begin.y | begin.z) >= 0 && last.x < size.x && last.y < size.y && last.z < size.z;
    }
    std::int64_t offsetOf(const Int3& texel) const { return texel.as<std::int64_t>().dot(strides); }
    /// The texel that stands anywhere, or null for the border's fill.
    const std::byte* anywhere(const Int3& texel) const {
        if (holds(texel, texel)) return first + offsetOf(texel);
        const Int3 own{addressed(texel.x, size.x, mode), addressed(texel.y, size.y, mode),
                       addressed(texel.z, size.z, mode)};
        return (own.x | own.y | own.z) < 0 ? nullptr : first + offsetOf(own);
    }

    const std::byte* first;
    Int3 size;
    Index3 strides;
    Address mode;
};

/// A run of a row of the result.
struct WarpedRun {
    Int3 first;
    int count;
    std::byte* out;
    /// One texel of the border's fill, in the result's type.
    Bytes fill;
};

template <class Word>
WIDEST_VECTORS void copyNearest(const IndexMap& map, const TexelFinder input, const WarpedRun run) {
    const RunPlaces places(map, run.first, run.count, IndexMap::slack + 0.5);
    const std::size_t words = run.fill.size() / sizeof(Word);
    // The places of a run rise or fall steadily, so it lies inside if its ends do.
    const auto isInside = [&](int index) {
        return input.holds(places.floorOf(index), places.floorOf(index));
    };
    if (words == 1 && isInside(0) && isInside(run.count - 1)) {
        for (int index = 0; index < run.count; ++index)
            storeScalar(run.out, index,
                        loadScalar<Word>(input.first + input.offsetOf(places.floorOf(index)), 0));
        return;
    }
    for (int index = 0; index < run.count; ++index) {
        const std::byte* const texel = input.anywhere(places.floorOf(index));
        const std::byte* const from = texel != nullptr ? texel : run.fill.data();
        // The loop ends at a test, which keeps the compiler from calling memcpy for a few bytes.
        for (std::size_t word = 0;;) {
            storeScalar(run.out, static_cast<std::int64_t>((index * words) + word),
                        loadScalar<Word>(from, static_cast<std::int64_t>(word)));
            if (++word == words) break;
        }
    }
}

/// Blends the texels from `begin` to `last` for each channel. `blend(at)` reads them by their offsets from
/// `begin`.
template <class Stored, class Real, class Blend>
[[gnu::always_inline]] inline void blendTexel(const TexelFinder& input, const ValueCoding<Real>& coding,
                                              Real fill, const Int3& begin, const Int3& last,
                                              const Blend& blend, const auto& store, int channels) {
    if (input.holds(begin, last)) {
        const std::byte* const first = input.first + input.offsetOf(begin);
        for (int channel = 0; channel < channels; ++channel)
            store(channel, blend([&](const Int3& offset) {
                      return coding.scaled(loadScalar<Stored>(first + input.offsetOf(offset), channel));
                  }));
        return;
    }
    // The offsets of the taps along each axis. Any sum that has one for the border's fill is negative.
    constexpr std::int64_t beyond = std::numeric_limits<std::int64_t>::min() / 4;
    Vector3<std::array<std::int64_t, 4>> offsets;
    for (int axis = 0; axis < 3; ++axis)
        for (int tap = 0; tap <= last[axis] - begin[axis]; ++tap) {
            const int index = addressed(begin[axis] + tap, input.size[axis], input.mode);
            offsets[axis][tap] = index == beyondBorder ? beyond : index * input.strides[axis];
        }
    for (int channel = 0; channel < channels; ++channel)
        store(channel, blend([&](const Int3& tap) {
                  const std::int64_t offset = offsets.x[tap.x] + offsets.y[tap.y] + offsets.z[tap.z];
                  return offset >= 0 ? coding.scaled(loadScalar<Stored>(input.first + offset, channel))
                                     : fill;
              }));
}

template <class Stored>
WIDEST_VECTORS void blendLinearly(const Warp& warp, const TexelFinder input, const ValueCoding<double> coding,
                                  const WarpedRun run) {
    const RunPlaces places(warp.map, run.first, run.count, IndexMap::slack);
    const auto channels = static_cast<int>(run.fill.size()) / coding.result.bytes;
    for (int index = 0; index < run.count; ++index) {
        const Int3 begin = places.floorOf(index);
        Int3 last = begin;
        Real3 fraction = places.fractionOf(index);
        for (int axis = 0; axis < 3; ++axis) {
            if (fraction[axis] > IndexMap::slack)
                ++last[axis];
            else
                fraction[axis] = 0;
        }
        const auto store = [&](int channel, double value) {
            if (coding.result.bytes == 4)
                storeScalar(run.out, (index * channels) + channel, static_cast<float>(value));
            else
                storeScalar(run.out, (index * channels) + channel, value);
        };
        blendTexel<Stored>(
            input, coding, warp.border.fill, begin, last,
            [&](const auto& at) { return Warp::blended(at, fraction); }, store, channels);
    }
}

template <class Real>
WIDEST_VECTORS void blendSpline(const SplineWarp& warp, const TexelFinder input,
                                const ValueCoding<Real> coding, const WarpedRun run) {
    const RunPlaces places(warp.map, run.first, run.count, 0);
    const auto channels = static_cast<int>(run.fill.size() / sizeof(Real));
    // A picture has one plane of taps, which is the second of four.
    const int flat = warp.lengths.z == 1 ? 1 : 0;
    for (int index = 0; index < run.count; ++index) {
        const Int3 floor = places.floorOf(index);
        const auto weights = warp.weightsAt(places.fractionOf(index).as<Real>());
        const auto blend = [&](const auto& at) {
            return warp.blended([&](const Int3& offset) { return at(offset - Int3{0, 0, flat}); }, weights);
        };
        blendTexel<Real>(
            input, coding, static_cast<Real>(warp.border.fill), floor - Int3{1, 1, 1 - flat},
            floor + Int3{2, 2, 2 - (2 * flat)}, blend,
            [&](int channel, Real value) { storeScalar(run.out, (index * channels) + channel, value); },
            channels);
    }
}

WIDEST_VECTORS void fillBeyondBounds(const WarpBounds& bounds, const WarpedRun run) {
    const RunPlaces places(bounds.toInput, run.first, run.count, IndexMap::slack + 0.5);
    for (int index = 0; index < run.count; ++index) {
        const auto [x, y, z] = places.floorOf(index);
        if ((x | y | z) < 0 || x >= bounds.inputSize.x || y >= bounds.inputSize.y || z >= bounds.inputSize.z)
            std::ranges::copy(run.fill, run.out + (index * run.fill.size()));
    }
}

template <class Coding>
void warpRuns(const Border& border, const Coding& coding, const WarpBounds* bounds, const OperationArgs& job,
              const std::function<void(const TexelFinder&, const WarpedRun&)>& computeRun) {
    const ImageShape& shape = job.out->shape();
    std::vector<std::byte> fill(shape.texelBytes());
    writeRun({fill.data(), shape.type, 1, shape.channels}, coding,
             std::vector(shape.channels, coding.fill(border.fill)).data());
    const TexelFinder input(*job.in().storage, border.mode);
    const std::vector<Region> tiles = splitIntoTiles(job.region, {std::int64_t{4} * warpRun, 32, 8});
    tbb::parallel_for(std::size_t{0}, tiles.size(), [&](std::size_t index) {
        job.task.throwIfCancelled();
        for (const Region& row : splitIntoTiles(tiles[index], {warpRun, 1, 1})) {
            const WarpedRun run{row.begin.as<int>(), static_cast<int>(row.size().x),
                                ScalarRun::ofTexels(*job.out, row.begin, 0).first, fill};
            computeRun(input, run);
            if (bounds != nullptr) fillBeyondBounds(*bounds, run);
        }
    });
}

}  // namespace

void warpOnHost(const NearestWarp& warp, const WarpBounds* bounds, const OperationArgs& job) {
    const std::array copiers{copyNearest<std::uint8_t>, copyNearest<std::uint16_t>,
                             copyNearest<std::uint32_t>, copyNearest<std::uint64_t>};
    const auto copy =
        copiers.at(std::min(std::countr_zero(static_cast<std::uint64_t>(job.out->shape().texelBytes())), 3));
    job.visitKeys(false, [&](const auto& coding) {
        warpRuns(warp.border, coding, bounds, job, std::bind_front(copy, std::cref(warp.map)));
    });
}

void warpOnHost(const Warp& warp, const WarpBounds* bounds, const OperationArgs& job) {
    const ValueCoding<double> coding = job.values<double>();
    const auto blend =
        visitScalar(job.in().storage->shape().type, []<class Stored>() { return &blendLinearly<Stored>; });
    warpRuns(warp.border, coding, bounds, job,
             [&](const TexelFinder& input, const WarpedRun& run) { blend(warp, input, coding, run); });
}

void warpOnHost(const SplineWarp& warp, const WarpBounds* bounds, const OperationArgs& job) {
    job.visitValues([&](const auto& coding) {
        warpRuns(warp.border, coding, bounds, job, [&](const TexelFinder& input, const WarpedRun& run) {
            blendSpline(warp, input, coding, run);
        });
    });
}

}  // namespace texelscope
