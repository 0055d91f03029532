#pragma once

#include "core/cuda/Launch.cuh"

namespace texelscope::cuda {

/// Takes `taps` taps for each of `Run` neighbouring results from a window that slides through registers, so
/// that a tap costs one load for all of them. The inputs are `stride` apart, in chunks of `Run`, and `next`
/// gives the start of the chunk after one. `visit(tap, inputOf)` is called in the order of the taps.
template <int Run, class Value, class Next, class Visitor>
__device__ void slide(const Value* chunk, int stride, int taps, const Next& next, const Visitor& visit) {
    constexpr int group = 4;
    std::array<Value, std::size_t{2} * Run> window{};
    const auto load = [&](int index) {
        window[Run + index] = chunk[static_cast<std::ptrdiff_t>(index * stride)];
    };
    UNROLL for (int index = 0; index < Run; ++index) load(index);
    for (int done = 0;; done += Run) {
        UNROLL for (int index = 0; index < Run; ++index) window[index] = window[Run + index];
        chunk = next(chunk);
        const auto take = [&](int tap) {
            visit(done + tap, [&](int result) { return window[tap + result]; });
        };
        // Whole groups of taps have no branches, so their loads and their arithmetic overlap.
        UNROLL for (int first = 0; first < Run; first += group) {
            if (taps - done <= first + group) {
                UNROLL for (int tap = first; tap < first + group; ++tap) {
                    take(tap);
                    if (tap + 1 == first + group || tap + 1 == taps - done) return;
                    load(tap);
                }
            }
            UNROLL for (int tap = first; tap < first + group; ++tap) {
                take(tap);
                load(tap);
            }
        }
    }
}

/// Slides along inputs that are `stride` apart throughout.
template <int Run, class Value, class Visitor>
__device__ void slide(const Value* first, int stride, int taps, const Visitor& visit) {
    slide<Run>(
        first, stride, taps,
        [stride](const Value* chunk) { return chunk + static_cast<std::ptrdiff_t>(Run * stride); }, visit);
}

/// Chooses how far a block marches along an axis. Shorter runs give more blocks, but each must first spend
/// `lead` on the inputs before it.
inline int bestRunLength(std::int64_t tiles, int length, int lead, std::int64_t blocksAtOnce) {
    const auto cost = [&](int run) {
        return divideRoundingUp(tiles * divideRoundingUp(length, run), blocksAtOnce) * (run + lead);
    };
    int best = length;
    for (int runs = 2; runs <= std::min(length, 64); ++runs)
        if (cost(divideRoundingUp(length, runs)) < cost(best)) best = divideRoundingUp(length, runs);
    return best;
}

}  // namespace texelscope::cuda
