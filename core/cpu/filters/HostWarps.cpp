#include "core/cpu/Lanes.h"
#include "core/cpu/filters/HostOperations.h"
#include "core/cpu/filters/Rows.h"
#include "core/cpu/filters/RunTaps.h"
#include <bit>
#include <tbb/parallel_for.h>

// A warp reads its input in place. A thread takes a tile that is one run wide, so that its rows can share
// taps.

namespace texelscope {
namespace {

/// A box of the result, with what computing it needs.
struct WarpedTile {
    /// Moves the taps to each row in turn, and visits the row's first byte.
    template <class Taps, class Visit>
    void forEachRow(Taps& taps, const Visit& visit) const {
        for (Index3 first = box.begin; first.z < box.end.z; ++first.z)
            for (first.y = box.begin.y; first.y < box.end.y; ++first.y) {
                taps.moveTo(first.as<int>(), width());
                visit(out + first.dot(outStrides));
            }
    }
    int width() const { return static_cast<int>(box.size().x); }

    Region box;
    const std::byte* in;
    Addressing addressing;
    std::byte* out;
    Index3 outStrides;
    int channels;
    /// One texel of the border's fill, in the result's type.
    Bytes fill;
};

template <class Word>
WIDEST_VECTORS void copyNearest(const IndexMap& map, const WarpedTile tile) {
    RunTaps<1> taps(map, tile.addressing);
    const std::int64_t words = std::ssize(tile.fill) / std::int64_t{sizeof(Word)};
    const int width = tile.width();
    tile.forEachRow(taps, [&](std::byte* const out) {
        for (std::int64_t word = 0; word < words; ++word)
            for (int index = 0; index < width; ++index) {
                const std::int64_t offset = taps.offsetOf(index);
                storeScalar(out, (index * words) + word,
                            loadScalar<Word>(offset >= 0 ? tile.in + offset : tile.fill.data(), word));
            }
    });
}

/// Weighs the values that `valueAt` gives for offsets, along x, then y, and then z if `IsDeep`.
template <bool IsDeep, int Count, class Real, class ValueAt>
Real blendedAt(const RunTaps<Count, Real>& taps, int index, const ValueAt& valueAt) {
    const auto blend = [&](const auto& axis, const auto& termAt) {
        Real sum = axis.weights[0][index] * termAt(0);
#pragma GCC unroll 3
        for (int tap = 1; tap < Count; ++tap) sum += axis.weights[tap][index] * termAt(tap);
        return sum;
    };
    const auto plane = [&](int z) {
        return blend(taps.axes.y, [&](int y) {
            return blend(taps.axes.x, [&](int x) { return valueAt(taps.offsetOf(index, {x, y, z})); });
        });
    };
    return IsDeep ? blend(taps.axes.z, plane) : plane(taps.ownTap);
}

template <class Stored, int Count, class Real>
WIDEST_VECTORS void blendTile(const IndexMap& map, const Index3& lengths, const ValueCoding<Real> coding,
                              const Real fill, const WarpedTile tile) {
    RunTaps<Count, Real> taps(map, tile.addressing, lengths);
    const int width = tile.width();
    std::array<Real, warpRun> results;
    const auto blendRun = [&](const auto& valueAt) {
        if (taps.axes.z.isFlat)
            for (int index = 0; index < width; ++index)
                results[index] = blendedAt<false>(taps, index, valueAt);
        else
            for (int index = 0; index < width; ++index)
                results[index] = blendedAt<true>(taps, index, valueAt);
    };
    const auto store = [&]<class Result>(std::byte* out, int channel, Result /*type*/) {
        for (int index = 0; index < width; ++index)
            storeScalar(out, (std::int64_t{index} * tile.channels) + channel,
                        static_cast<Result>(results[index]));
    };
    tile.forEachRow(taps, [&](std::byte* const out) {
        for (int channel = 0; channel < tile.channels; ++channel) {
            const std::byte* const in = tile.in + (channel * sizeof(Stored));
            const auto storedAt = [in](std::int64_t offset) { return loadScalar<Stored>(in + offset, 0); };
            if (coding.isPlain && !taps.meetsFill())
                blendRun([&](std::int64_t offset) { return static_cast<Real>(storedAt(offset)); });
            else
                blendRun([&](std::int64_t offset) {
                    return offset >= 0 ? coding.scaled(storedAt(offset)) : fill;
                });
            if (coding.result.bytes == 4)
                store(out, channel, 0.0F);
            else
                store(out, channel, 0.0);
        }
    });
}

WIDEST_VECTORS void fillBeyondBounds(const WarpBounds& bounds, const WarpedTile tile) {
    RunTaps<1> taps(bounds.toInput, {bounds.inputSize.as<int>(), {}, Address::Border});
    tile.forEachRow(taps, [&](std::byte* const out) {
        if (!taps.meetsFill()) return;
        for (int index = 0; index < tile.width(); ++index)
            if (taps.offsetOf(index) < 0) std::ranges::copy(tile.fill, out + (index * tile.fill.size()));
    });
}

Index3 byteStridesOf(const ImageShape& shape) {
    return Index3{1, shape.size.x, shape.size.x * shape.size.y} * shape.texelBytes();
}

template <class Coding>
void warpTiles(const Border& border, const Coding& coding, const WarpBounds* bounds, const OperationArgs& job,
               const std::function<void(const WarpedTile&)>& compute) {
    const ImageShape& shape = job.out->shape();
    std::vector<std::byte> fill(shape.texelBytes());
    writeRun({fill.data(), shape.type, 1, shape.channels}, coding,
             std::vector(shape.channels, coding.fill(border.fill)).data());
    const Storage& in = *job.in().storage;
    const Addressing addressing{in.shape().size.as<int>(), byteStridesOf(in.shape()), border.mode};
    const std::vector<Region> boxes =
        splitIntoTiles(job.region, job.region.size().z > 1 ? Index3{warpRun, 32, 8} : Index3{warpRun, 64, 1});
    tbb::parallel_for(std::size_t{0}, boxes.size(), [&](std::size_t index) {
        job.task.throwIfCancelled();
        const WarpedTile tile{boxes[index],
                              in.hostBytes(),
                              addressing,
                              ScalarRun::ofTexels(*job.out, {}, 0).first,
                              byteStridesOf(shape),
                              static_cast<int>(shape.channels),
                              fill};
        compute(tile);
        if (bounds != nullptr) fillBeyondBounds(*bounds, tile);
    });
}

}  // namespace

void warpOnHost(const NearestWarp& warp, const WarpBounds* bounds, const OperationArgs& job) {
    const std::array copiers{copyNearest<std::uint8_t>, copyNearest<std::uint16_t>,
                             copyNearest<std::uint32_t>, copyNearest<std::uint64_t>};
    const auto copy =
        copiers.at(std::min(std::countr_zero(static_cast<std::uint64_t>(job.out->shape().texelBytes())), 3));
    job.visitKeys(false, [&](const auto& coding) {
        warpTiles(warp.border, coding, bounds, job, std::bind_front(copy, std::cref(warp.map)));
    });
}

void warpOnHost(const Warp& warp, const WarpBounds* bounds, const OperationArgs& job) {
    const ValueCoding<double> coding = job.values<double>();
    const auto blend = visitScalar(job.in().storage->shape().type,
                                   []<class Stored>() { return &blendTile<Stored, 2, double>; });
    warpTiles(warp.border, coding, bounds, job,
              [&](const WarpedTile& tile) { blend(warp.map, {}, coding, warp.border.fill, tile); });
}

void warpOnHost(const SplineWarp& warp, const WarpBounds* bounds, const OperationArgs& job) {
    job.visitValues([&]<class Real>(const ValueCoding<Real>& coding) {
        warpTiles(warp.border, coding, bounds, job, [&](const WarpedTile& tile) {
            blendTile<Real, 4>(warp.map, warp.lengths, coding, static_cast<Real>(warp.border.fill), tile);
        });
    });
}

}  // namespace texelscope
