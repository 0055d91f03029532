#pragma once

#include "core/backend/objects/BitMask.h"
#include "core/backend/objects/LabelCoding.h"
#include "core/kernels/Scrambled.h"

namespace texelscope {

/// The patches of 8 × 8 texels in which a mask has any. Eight patches along z come before the next along x,
/// so that those which follow each other tend to lie in one object.
struct Patches {
    ON_EXECUTOR Int3 cornerOf(std::uint32_t patch) const {
        const std::uint32_t column = patch / depth;
        const std::uint32_t row = column / across;
        return Vector3<std::uint32_t>{8 * (column % across), 8 * (row % down),
                                      (depth * (row / down)) + (patch % depth)}
            .as<int>();
    }
    static constexpr Int3 texelOf(const Int3& corner, int bit) { return corner + Int3{bit % 8, bit / 8, 0}; }
    ON_EXECUTOR std::uint64_t bitsAt(const Int3& corner) const {
        const std::uint32_t word = mask.wordOf(corner);
        std::uint64_t bits = 0;
        UNROLL for (int row = 0; row < 8; ++row) if (corner.y + row < mask.size.y && corner.z < mask.size.z)
            bits |=
            std::uint64_t{(mask.words[word + (row * mask.rowWords)] >> (corner.x % 32)) & 0xffU} << (8 * row);
        return bits;
    }

    BitMask mask;
    std::uint32_t across = divideRoundingUp(mask.size.x, 8);
    std::uint32_t down = divideRoundingUp(mask.size.y, 8);
    std::uint32_t depth = std::min(mask.size.z, 8);
    const std::uint32_t* listed = nullptr;
    /// The label of each listed patch whose texels all have the same one, and 0 for any other.
    const std::uint64_t* labels = nullptr;
    std::uint32_t count = 0;
};

template <class Executor>
Owned<Patches> patchesOf(Executor& executor, const Owned<BitMask>& mask) {
    Owned<Patches> result{{mask.view}, mask.arrays};
    const Patches all = result.view;
    const std::uint32_t total =
        all.across * all.down * all.depth * divideRoundingUp<std::uint32_t>(all.mask.size.z, all.depth);
    const Scratch<std::uint32_t> memory = executor.template allocate<std::uint32_t>(total);
    std::uint32_t* const ranks = memory.get();
    executor.forEach("finding patches", total, [=] ON_EXECUTOR(std::uint32_t patch) {
        ranks[patch] = all.bitsAt(all.cornerOf(patch)) != 0 ? 1 : 0;
    });
    const std::uint32_t count = executor.scan(ranks, total);
    std::uint32_t* const listed = result.keep(executor.template allocate<std::uint32_t>(count));
    executor.forEach("listing patches", total, [=] ON_EXECUTOR(std::uint32_t patch) {
        if ((patch + 1 < total ? ranks[patch + 1] : count) != ranks[patch]) listed[ranks[patch]] = patch;
    });
    result.view.listed = listed;
    result.view.count = count;
    return result;
}

/// Takes a listed patch's labels in turn, so that the threads of a warp hand over their sums together.
/// `current` is the label that the gatherer has begun, or 0.
template <class Labels, class Gatherer>
ON_EXECUTOR void gatherPatch(const Patches& patches, std::uint32_t patch, const Labels& labelAt,
                             Gatherer& gatherer, std::uint64_t& current) {
    const Int3 corner = patches.cornerOf(patches.listed[patch]);
    const std::uint64_t common = patches.labels[patch];
    for (std::uint64_t bits = patches.bitsAt(corner); bits != 0;) {
        const std::uint64_t label = common != 0 ? common : labelAt(Patches::texelOf(corner, lowestBit(bits)));
        if (label != current) {
            if (current != 0) gatherer.end();
            current = label;
            if (label != 0) gatherer.begin(label);
        }
        forEachBit(bits, [&](int bit) {
            const Int3 texel = Patches::texelOf(corner, bit);
            if (common == 0 && labelAt(texel) != label) return;
            bits &= ~(std::uint64_t{1} << bit);
            if (label != 0) gatherer.add(texel);
        });
    }
}

/// Goes through the labelled texels. Each step has a copy of the gatherer, which gets `begin(label)`,
/// `add(texel)` and `end()` for each stretch of texels with one label.
template <class Executor, class Gatherer>
void gatherObjects(Executor& executor, std::string_view doing, const Patches& patches,
                   const LabelReader<Executor>& labelAt, const Gatherer& gatherer) {
    // Longer stretches contend less for a large object's sums, but a GPU needs many steps.
    const std::uint32_t length = Executor::lanes > 1 ? 64 : std::clamp(patches.count >> 18U, 1U, 64U);
    executor.forEach(doing, divideRoundingUp(patches.count, length), [=] ON_EXECUTOR(std::uint32_t index) {
        Gatherer own = gatherer;
        std::uint64_t current = 0;
        for (std::uint32_t patch = index * length; patch < std::min((index + 1) * length, patches.count);
             ++patch)
            gatherPatch(patches, patch, labelAt, own, current);
        if (current != 0) own.end();
    });
}

/// A hash table from labels to rows. A label's first slot is its own number, so labels that count upwards
/// never collide, and get their rows in order.
struct ObjectIndex {
    static constexpr int mostProbes = 48;

    /// Finds a label's slot, or an empty one that it then takes. Gives `slotCount` if the table is too full.
    ON_EXECUTOR std::uint32_t claim(std::uint64_t label) const {
        auto slot = static_cast<std::uint32_t>(label);
        const std::uint32_t step = scrambled(slot + scrambled(label >> 32U)) | 1U;
        for (int probe = 0; probe < mostProbes; ++probe, slot += step) {
            const Shared<std::uint64_t> own(labels[slot &= slotCount - 1]);
            std::uint64_t held = own.load();
            if (held == 0) held = own.replace(0, label);
            if (held == 0 || held == label) return slot;
        }
        return slotCount;
    }
    ON_EXECUTOR std::uint32_t rowOf(std::uint64_t label) const { return rows[claim(label)]; }

    std::uint32_t slotCount = 0;
    std::uint64_t* labels = nullptr;
    std::uint32_t* rows = nullptr;
    std::uint32_t rowCount = 0;
};

struct LabelClaims {
    ON_EXECUTOR void begin(std::uint64_t label) const {
        if (shared(*overflows).load() == 0 && index.claim(label) == index.slotCount)
            shared(*overflows).store(1);
    }
    ON_EXECUTOR static void add(const Int3& /*texel*/) {}
    ON_EXECUTOR static void end() {}

    ObjectIndex index;
    std::uint32_t* overflows;
};

/// The patches of an image of labels. Throws BadData if its values are no labels.
template <class Executor>
Owned<Patches> labelledPatchesOf(Executor& executor, const ChannelOperand& image) {
    Owned<Patches> result = patchesOf(executor, maskOf(executor, image));
    const Patches patches = result.view;
    const LabelReader<Executor> labelAt(executor, image);
    std::uint64_t* const labels = result.keep(executor.template allocate<std::uint64_t>(patches.count));
    const Scratch<std::uint32_t> flag = executor.template zeros<std::uint32_t>(1);
    std::uint32_t* const hasFractions = flag.get();
    executor.forEach("comparing labels", patches.count, [=] ON_EXECUTOR(std::uint32_t patch) {
        const Int3 corner = patches.cornerOf(patches.listed[patch]);
        std::uint64_t inAll = ~std::uint64_t{0};
        std::uint64_t inAny = 0;
        forEachBit(patches.bitsAt(corner), [&](int bit) {
            const std::uint64_t label = labelAt(Patches::texelOf(corner, bit));
            inAll &= label;
            inAny |= label;
            if (!labelAt.isLabel(Patches::texelOf(corner, bit))) shared(*hasFractions).raise(1);
        });
        labels[patch] = inAll == inAny ? inAll : 0;
    });
    if (!labelAt.holdsIntegers && executor.fetched(hasFractions) != 0)
        throw BadData("the values are not all whole numbers, so they are no labels. Put the steps threshold "
                      "and label first.");
    result.view.labels = labels;
    return result;
}

template <class Executor>
Owned<ObjectIndex> indexOfObjects(Executor& executor, const Patches& patches,
                                  const LabelReader<Executor>& labelAt) {
    for (std::int64_t slots = std::bit_ceil(std::max(patches.count / 2, 64U)); slots <= std::int64_t{1} << 31;
         slots *= 4) {
        Owned<ObjectIndex> result{{static_cast<std::uint32_t>(slots)}};
        result.view.labels = result.keep(executor.template zeros<std::uint64_t>(slots));
        const Scratch<std::uint32_t> overflows = executor.template zeros<std::uint32_t>(1);
        gatherObjects(executor, "finding labels", patches, labelAt,
                      LabelClaims{result.view, overflows.get()});
        if (executor.fetched(overflows.get()) != 0) continue;
        result.view.rows = result.keep(executor.template allocate<std::uint32_t>(slots));
        const ObjectIndex index = result.view;
        executor.forEach("counting labels", slots, [=] ON_EXECUTOR(std::uint32_t slot) {
            index.rows[slot] = index.labels[slot] != 0 ? 1 : 0;
        });
        result.view.rowCount = executor.scan(index.rows, index.slotCount);
        return result;
    }
    throw OutOfMemory("There are too many labels to measure at once.");
}

}  // namespace texelscope
