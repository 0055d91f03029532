#pragma once

#include "core/backend/objects/ConnectedRuns.h"
#include "core/backend/objects/LabelCoding.h"
#include "core/backend/objects/Relief.h"

namespace texelscope {

// A priority queue would flood the texels in the order of their reconstruction from the seeds, and each would
// take the label of the neighbour that is flooded first. So each texel points to its neighbour with the
// highest reconstruction. The texels of a plateau point towards its nearest shore.

template <class Real>
struct Flood {
    /// A source of this or more is not final: a texel's rank with this bit, or one of the two states below.
    static constexpr std::uint32_t pending = 1U << 31U;
    static constexpr std::uint32_t unknown = ~0U;
    static constexpr std::uint32_t queued = unknown - 1;

    template <class Visitor>
    ON_EXECUTOR void forEachOnPlateau(std::uint32_t texel, const Visitor& visit) const {
        const Real level = relief.heights[texel];
        relief.forEachNeighbour(texel, [&](std::uint32_t other) {
            if (relief.heights[other] == level) visit(other);
        });
    }
    /// The first neighbour on a texel's plateau whose source is final, or `unknown`.
    ON_EXECUTOR std::uint32_t shoreOf(std::uint32_t texel) const {
        std::uint32_t shore = unknown;
        const Real level = relief.heights[texel];
        relief.forEachNeighbour(texel, [&](std::uint32_t other) {
            const int isShore =
                int{relief.heights[other] == level} & int{shared(sources[other]).load() < pending};
            shore = std::min(shore, other | static_cast<std::uint32_t>(isShore - 1));
        });
        return shore;
    }
    ON_EXECUTOR void enqueue(std::uint32_t texel) const {
        const Shared<std::uint32_t> source(sources[texel]);
        if (source.load() == unknown && source.replace(unknown, queued) == unknown)
            queue[shared(*queueLength).add(1)] = texel;
    }

    /// The relief, whose heights are the reconstruction.
    Relief<Real> relief;
    /// The texel that each takes its label from.
    std::uint32_t* sources = nullptr;
    std::uint32_t* queue = nullptr;
    std::uint32_t* queueLength = nullptr;
};

/// Gives each piece that is left of a plateau to one of its shores, as a whole.
template <class Real, class Executor>
void drainPlateaus(Executor& executor, const Flood<Real>& flood) {
    constexpr std::uint32_t pending = Flood<Real>::pending;
    const Forest pieces{flood.queue, flood.relief.mask.count};
    separate(executor, pieces);
    executor.forEach("joining plateaus", pieces.count, [=] ON_EXECUTOR(std::uint32_t texel) {
        if (flood.sources[texel] < pending) return;
        flood.forEachOnPlateau(texel, [&](std::uint32_t other) {
            if (other < texel && flood.sources[other] >= pending) pieces.unite(texel, other);
        });
    });
    executor.forEach("choosing shores", pieces.count, [=] ON_EXECUTOR(std::uint32_t texel) {
        if (const std::uint32_t root = pieces.rootOf(texel); root != texel) {
            shared(flood.sources[root]).lower(flood.sources[texel]);
            flood.sources[texel] = root;
        }
    });
    executor.forEach("draining plateaus", pieces.count,
                     [=] ON_EXECUTOR(std::uint32_t texel) { flood.sources[texel] &= ~pending; });
}

/// Searches the plateaus breadth first from their shores. Only one that winds takes more steps than the
/// image's sides are long.
template <class Real, class Executor>
void crossPlateaus(Executor& executor, const Flood<Real>& flood) {
    constexpr std::uint32_t pending = Flood<Real>::pending;
    constexpr std::uint32_t unknown = Flood<Real>::unknown;
    executor.forEach("finding shores", flood.relief.mask.count, [=] ON_EXECUTOR(std::uint32_t texel) {
        if (shared(flood.sources[texel]).load() == unknown && flood.shoreOf(texel) != unknown)
            flood.enqueue(texel);
    });
    std::int64_t stepsLeft = flood.relief.mask.size.template as<std::int64_t>().dot({1, 1, 1});
    for (std::uint32_t begin = 0, end = 0; (end = executor.fetched(flood.queueLength)) > begin; begin = end) {
        executor.forEach("pointing to shores", end - begin, [=] ON_EXECUTOR(std::uint32_t index) {
            const std::uint32_t texel = flood.queue[begin + index];
            shared(flood.sources[texel]).store(flood.shoreOf(texel) | pending);
        });
        if (stepsLeft-- == 0) {
            drainPlateaus(executor, flood);
            return;
        }
        executor.forEach("crossing plateaus", end - begin, [=] ON_EXECUTOR(std::uint32_t index) {
            const std::uint32_t texel = flood.queue[begin + index];
            shared(flood.sources[texel]).store(shared(flood.sources[texel]).load() & ~pending);
            flood.forEachOnPlateau(texel, [&](std::uint32_t other) { flood.enqueue(other); });
        });
    }
}

/// Gives a forest in which each texel's root is its seed. A texel that no seed reaches is a root too.
template <class Real, class Executor>
Scratch<std::uint32_t> seedsOfTexels(Executor& executor, const Relief<Real>& relief, const BitMask& seeds) {
    constexpr Real bottom = Relief<Real>::bottom;
    const std::uint32_t count = relief.mask.count;
    {
        const Owned<Reconstruction<Real>> reconstruction =
            reconstructed(executor, relief, bottom, [=] ON_EXECUTOR(std::uint32_t texel) {
                return seeds.has(relief.places[texel]) ? relief.heights[texel] : Real{bottom};
            });
        const Reconstruction<Real> found = reconstruction.view;
        executor.forEach("filling lakes", count,
                         [=] ON_EXECUTOR(std::uint32_t texel) { relief.heights[texel] = found.at(texel); });
    }
    const Scratch<std::uint32_t> sources = executor.template allocate<std::uint32_t>(count);
    const Scratch<std::uint32_t> queue = executor.template allocate<std::uint32_t>(count);
    const Scratch<std::uint32_t> queueLength = executor.template zeros<std::uint32_t>(1);
    const Flood<Real> flood{relief, sources.get(), queue.get(), queueLength.get()};
    executor.forEach("following the flood", count, [=] ON_EXECUTOR(std::uint32_t texel) {
        Real top = relief.heights[texel];
        std::uint32_t source = texel;
        if (top != bottom && !seeds.has(relief.places[texel])) {
            source = Flood<Real>::unknown;
            relief.forEachNeighbour(texel, [&](std::uint32_t other) {
                const Real height = relief.heights[other];
                source += (other - source) * (height > top ? 1 : 0);
                top = std::max(top, height);
            });
        }
        flood.sources[texel] = source;
    });
    crossPlateaus(executor, flood);

    return sources;
}

template <class Real, class Executor>
void findWatershed(Executor& executor, const Watershed& watershed, std::span<const ChannelOperand> inputs,
                   const ChannelTarget& target) {
    const Index3& size = inputs[0].shape().size;
    const Owned<BitMask> mask = inputs.size() > 2 ? maskOf(executor, inputs[2]) : emptyMask(executor, size);
    if (inputs.size() == 2) invert(executor, mask.view);
    const Owned<Relief<Real>> owned =
        reliefOf<Real>(executor, mask, 1, inputs[0], watershed.floodsFromAbove ? 1 : -1);
    const Relief<Real> relief = owned.view;

    const Owned<BitMask> ofSeeds = maskOf(executor, inputs[1]);
    const BitMask seeds = ofSeeds.view;
    const LabelReader<Executor> labelAt(executor, inputs[1]);
    const Scratch<std::uint64_t> notes = executor.template zeros<std::uint64_t>(2);
    std::uint64_t* const lastLabel = notes.get();
    std::uint64_t* const hasFractions = lastLabel + 1;
    executor.forEach("reading seeds", seeds.wordCount, [=] ON_EXECUTOR(std::uint32_t word) {
        forEachBit(seeds.words[word], [&](int bit) {
            const Int3 texel = seeds.texelAt((32 * word) + bit);
            const std::uint64_t label = labelAt(texel);
            if (label == 0) seeds.words[word] &= ~(1U << bit);
            if (!labelAt.isLabel(texel)) shared(*hasFractions).store(1);
            shared(*lastLabel).raise(label);
        });
    });
    if (executor.fetched(hasFractions) != 0)
        throw Error("the seeds of watershed are not all whole numbers, so they are no labels.");
    const Scratch<std::uint32_t> found = seedsOfTexels(executor, relief, seeds);
    const Forest sources{found.get(), relief.mask.count};
    flatten(executor, sources);

    Owned<BitMask> ofRest{BitMask(size)};
    Owned<NumberedRuns> numbered{{{ofRest.view}}};
    if (watershed.labelsTheRest) {
        ofRest = emptyMask(executor, size);
        const BitMask rest = ofRest.view;
        executor.forEach("finding what has no seed", relief.mask.count, [=] ON_EXECUTOR(std::uint32_t texel) {
            const Place place = relief.places[texel];
            if (relief.heights[texel] == Relief<Real>::bottom)
                shared(rest.words[place / 32]).setBits(1U << (place % 32));
        });
        numbered = numberedRuns(executor, rest, 1);
    }
    const NumberedRuns rest = numbered.view;
    const ScalarTraits type = traitsOf(target.storage->shape().type);
    Owned<RankedMask> ranks = ranked(executor, ofSeeds);
    const RankedMask counted = ranks.view;
    std::uint64_t* const seedBits = ranks.keep(executor.template allocate<std::uint64_t>(counted.count));
    executor.forEach("listing seeds", seeds.wordCount, [=] ON_EXECUTOR(std::uint32_t word) {
        std::uint64_t* next = seedBits + counted.ranks[word];
        forEachBit(seeds.words[word],
                   [&](int bit) { *next++ = bitsOfLabel(labelAt(seeds.texelAt((32 * word) + bit)), type); });
    });
    executor.fill(target, mask.view, [=] ON_EXECUTOR(Place place, const Int3&) -> std::uint64_t {
        const Place seed = relief.places[sources.parents[relief.mask.rankOf(place)]];
        if (seeds.has(seed)) return seedBits[counted.rankOf(seed)];
        return rest.numbers != nullptr ? *lastLabel + rest.labelAt(place) : 0;
    });
}

}  // namespace texelscope
