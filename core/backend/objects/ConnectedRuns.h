#pragma once

#include "core/backend/objects/BitMask.h"
#include "core/backend/objects/Forest.h"

namespace texelscope {

// Connected components are found among runs, which are the stretches of a mask along x. Runs are counted in
// the order of storage, so a component's root is the run that has its first texel.

struct ConnectedRuns {
    /// A word's bits moved up by one, so that each tells of the texel to its left.
    ON_EXECUTOR std::uint32_t leftOf(std::uint32_t word) const {
        return (mask.words[word] << 1U) | (mask.words[word - 1] >> 31U);
    }
    ON_EXECUTOR std::uint32_t startsIn(std::uint32_t word) const {
        return mask.words[word] == 0 ? 0 : mask.words[word] & ~leftOf(word);
    }
    /// The last run that starts at or before a place.
    ON_EXECUTOR std::uint32_t runAt(Place place) const {
        return firstRuns[place / 32] + countOfBits(startsIn(place / 32) << (31 - (place % 32))) - 1;
    }

    /// Joins the runs of a word with those that they touch in the same word of another row.
    ON_EXECUTOR void join(std::uint32_t word, std::uint32_t other, bool acrossCorners) const {
        const std::uint32_t own = mask.words[word];
        const std::uint32_t theirs = mask.words[other];
        if ((own | theirs) == 0) return;
        const std::uint32_t ownLeft = leftOf(word);
        const std::uint32_t theirLeft = leftOf(other);
        std::uint32_t contacts = own & theirs & ~(ownLeft & theirLeft);
        if (acrossCorners) contacts |= (own ^ theirs) & (own ^ ownLeft) & (theirs ^ theirLeft);
        forEachBit(contacts,
                   [&](int bit) { forest.unite(runAt((32 * word) + bit), runAt((32 * other) + bit)); });
    }

    BitMask mask;
    /// How many runs start before each word.
    std::uint32_t* firstRuns = nullptr;
    Forest forest;
};

template <class Executor>
Owned<ConnectedRuns> connectedRuns(Executor& executor, const BitMask& mask, int connectivity) {
    Owned<ConnectedRuns> result{{mask}};
    result.view.firstRuns = result.keep(executor.template allocate<std::uint32_t>(mask.wordCount));
    ConnectedRuns runs = result.view;
    executor.forEach("counting runs", mask.wordCount, [=] ON_EXECUTOR(std::uint32_t word) {
        runs.firstRuns[word] = countOfBits(runs.startsIn(word));
    });
    runs.forest.count = executor.scan(runs.firstRuns, mask.wordCount);
    runs.forest.parents = result.keep(executor.template allocate<std::uint32_t>(runs.forest.count));
    separate(executor, runs.forest);
    executor.forEach("joining runs", mask.planeWords * mask.size.z, [=] ON_EXECUTOR(std::uint32_t index) {
        const std::uint32_t word = mask.firstWord + index;
        if ((mask.words[word] | (mask.words[word - 1] >> 31U)) == 0) return;
        runs.join(word, word - mask.rowWords, connectivity > 1);
        if (mask.size.z == 1) return;
        runs.join(word, word - mask.planeWords, connectivity > 1);
        if (connectivity == 1) return;
        runs.join(word, word - mask.planeWords - mask.rowWords, connectivity > 2);
        runs.join(word, word - mask.planeWords + mask.rowWords, connectivity > 2);
    });
    result.view = runs;
    return result;
}

struct NumberedRuns {
    /// The number of a texel's component, from 1.
    ON_EXECUTOR std::uint32_t labelAt(Place place) const { return numbers[runs.runAt(place)] + 1; }

    ConnectedRuns runs;
    const std::uint32_t* numbers = nullptr;
};

template <class Executor>
Owned<NumberedRuns> numberedRuns(Executor& executor, const BitMask& mask, int connectivity) {
    const Owned<ConnectedRuns> connected = connectedRuns(executor, mask, connectivity);
    const Forest forest = connected.view.forest;
    Owned<NumberedRuns> result{{connected.view}, connected.arrays};
    std::uint32_t* const numbers = result.keep(executor.template allocate<std::uint32_t>(forest.count));
    executor.forEach("finding components", forest.count, [=] ON_EXECUTOR(std::uint32_t run) {
        numbers[run] = forest.rootOf(run) == run ? 1 : 0;
    });
    executor.scan(numbers, forest.count);
    executor.forEach("numbering runs", forest.count, [=] ON_EXECUTOR(std::uint32_t run) {
        if (const std::uint32_t root = forest.rootOf(run); root != run) numbers[run] = numbers[root];
    });
    result.view.numbers = numbers;
    return result;
}

/// Changes `seeds` into the components of a mask that hold one of its texels. The seeds must lie in the mask.
template <class Executor>
void growSeeds(Executor& executor, const BitMask& seeds, const BitMask& mask, int connectivity) {
    const Owned<ConnectedRuns> connected = connectedRuns(executor, mask, connectivity);
    const ConnectedRuns runs = connected.view;
    const Scratch<std::uint32_t> flags = executor.template zeros<std::uint32_t>(runs.forest.count);
    std::uint32_t* const isSeeded = flags.get();
    executor.forEach("finding seeded components", mask.wordCount, [=] ON_EXECUTOR(std::uint32_t word) {
        forEachBit(seeds.words[word] & ~(seeds.words[word] << 1U), [&](int bit) {
            shared(isSeeded[runs.forest.rootOf(runs.runAt((32 * word) + bit))]).raise(1);
        });
    });
    executor.forEach("growing seeds", mask.wordCount, [=] ON_EXECUTOR(std::uint32_t word) {
        const std::uint32_t bits = mask.words[word];
        std::uint32_t starts = 0;
        forEachBit(bits & ~(bits << 1U), [&](int bit) {
            starts |= isSeeded[runs.forest.rootOf(runs.runAt((32 * word) + bit))] << bit;
        });
        // Adding a run's first bit carries through the run, and clears it.
        seeds.words[word] = bits & ~(bits + starts);
    });
}

template <class Executor>
void labelComponents(Executor& executor, const Components& components, const ChannelOperand& input,
                     const ChannelTarget& target) {
    const Owned<BitMask> mask = maskOf(executor, input);
    const Owned<NumberedRuns> numbered = numberedRuns(executor, mask.view, components.connectivity);
    const NumberedRuns runs = numbered.view;
    executor.fill(target, mask.view,
                  [=] ON_EXECUTOR(Place place, const Int3&) { return runs.labelAt(place); });
}

template <class Executor>
void fillHoles(Executor& executor, const ChannelOperand& input, const ChannelTarget& target) {
    const Owned<BitMask> ofBackground = maskOf(executor, input);
    const Owned<BitMask> ofOutside = emptyMask(executor, input.shape().size);
    const BitMask background = ofBackground.view;
    const BitMask outside = ofOutside.view;
    invert(executor, background);
    executor.forEach("finding the edge", background.wordCount, [=] ON_EXECUTOR(std::uint32_t word) {
        if (background.words[word] == 0) return;
        const Int3 first = background.texelAt(32 * word);
        const Int3 last = background.size - Int3{1, 1, 1};
        const auto isEnd = [](int index, int end) { return end > 0 && (index == 0 || index == end); };
        std::uint32_t edge = isEnd(first.y, last.y) || isEnd(first.z, last.z) || last == Int3() ? ~0U : 0;
        if (last.x > 0)
            edge |= (first.x == 0 ? 1U : 0) | (last.x - first.x < 32 ? 1U << (last.x - first.x) : 0);
        outside.words[word] = background.words[word] & edge;
    });
    growSeeds(executor, outside, background, 1);
    invert(executor, outside);
    writeMask(executor, outside, target);
}

}  // namespace texelscope
