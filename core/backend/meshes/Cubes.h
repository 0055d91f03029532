#pragma once

#include "core/backend/meshes/MeshSlab.h"
#include "core/backend/objects/BitMask.h"
#include "core/backend/objects/LabelCoding.h"

namespace texelscope {

/// The cubes of a slab. They are numbered like the places of its mask, from the cube whose last corner is the
/// first texel. CubeCases.h numbers their corners.
template <class Executor>
struct Cubes {
    /// The words from a cube to the one that starts at one of its corners, not counting a step along x.
    ON_EXECUTOR std::uint32_t wordsTo(unsigned int corner) const {
        return ((corner & 2U) != 0 ? inside.rowWords : 0) + ((corner & 4U) != 0 ? inside.planeWords : 0);
    }
    ON_EXECUTOR Place cubeAt(Place cube, unsigned int corner) const {
        return cube + (32 * wordsTo(corner)) + (corner & 1U);
    }
    ON_EXECUTOR Int3 texelAt(Place cube) const {
        return inside.texelAt(cube + (32 * inside.firstWord)) - Int3{1, 1, 1};
    }
    /// Whether one corner is inside, for each of a word's 32 cubes.
    ON_EXECUTOR std::uint32_t cornerBits(std::uint32_t word, unsigned int corner) const {
        const std::uint32_t* const words = inside.words + word + wordsTo(corner);
        return (corner & 1U) != 0 ? words[1] : (words[1] << 1U) | (words[0] >> 31U);
    }

    /// Which of a word's cubes a surface may pass through.
    ON_EXECUTOR std::uint32_t crossedBits(std::uint32_t word) const {
        std::uint32_t any = 0;
        std::uint32_t all = ~0U;
        UNROLL for (unsigned int corner = 0; corner < 8; ++corner) {
            any |= cornerBits(word, corner);
            all &= cornerBits(word, corner);
        }
        return (any & ~all) | (hasLabels && all != 0 ? mixedBits(word, all) : 0);
    }

    /// Calls `visit(corners, label)` for each object in a cube, with the bits of the corners that it has.
    template <class Visitor>
    ON_EXECUTOR void forEachObject(Place cube, const Visitor& visit) const {
        std::uint32_t rest = 0;
        UNROLL for (unsigned int corner = 0; corner < 8; ++corner) rest |=
            ((cornerBits(cube / 32, corner) >> (cube % 32)) & 1U) << corner;
        if (!hasLabels) {
            visit(rest, std::uint64_t{0});
            return;
        }
        const Int3 first = texelAt(cube);
        std::array<std::uint64_t, 8> labels{};
        forEachBit(rest, [&](int corner) {
            labels[corner] = labelAt(first + Int3{corner % 2, corner / 2 % 2, corner / 4});
        });
        while (rest != 0) {
            const std::uint64_t label = labels[lowestBit(rest)];
            std::uint32_t own = 0;
            forEachBit(rest, [&](int corner) { own |= labels[corner] == label ? 1U << corner : 0; });
            rest &= ~own;
            if (label != 0) visit(own, label);
        }
    }

    /// Which of a word's `candidates`, whose corners are all inside, may have more than one label.
    ON_EXECUTOR std::uint32_t mixedBits(std::uint32_t word, std::uint32_t candidates) const {
        const Int3 first = texelAt(32 * word);
        // The label that four corners at one x share, or 0.
        const auto commonAt = [&](int x) {
            const std::uint64_t label = labelAt(first + Int3{x, 0, 0});
            const std::uint64_t differences = (label ^ labelAt(first + Int3{x, 1, 0})) |
                                              (label ^ labelAt(first + Int3{x, 0, 1})) |
                                              (label ^ labelAt(first + Int3{x, 1, 1}));
            return differences == 0 ? label : 0;
        };
        std::uint32_t mixed = 0;
        std::uint64_t high = 0;
        forEachBit(candidates, [&](int bit) {
            const std::uint64_t low = (((candidates << 1U) >> bit) & 1U) != 0 ? high : commonAt(bit);
            high = commonAt(bit + 1);
            if (low != high || low == 0) mixed |= 1U << bit;
        });
        return mixed;
    }

    BitMask inside;
    LabelReader<Executor> labelAt;
    bool hasLabels;
};

template <class Executor>
void requireWholeLabels(Executor& executor, const Cubes<Executor>& cubes) {
    const Scratch<std::uint32_t> flag = executor.template zeros<std::uint32_t>(1);
    std::uint32_t* const hasFractions = flag.get();
    executor.forEach("checking labels", cubes.inside.wordCount, [=] ON_EXECUTOR(std::uint32_t word) {
        forEachBit(cubes.inside.words[word], [&](int bit) {
            if (!cubes.labelAt.isLabel(cubes.inside.texelAt((32 * word) + bit)))
                shared(*hasFractions).raise(1);
        });
    });
    if (executor.fetched(hasFractions) != 0) throw FractionalLabels();
}

/// The cubes of some layers that a surface may pass through. The layers count from the slab's first plane.
template <class Executor>
Owned<RankedMask> crossedCubesOf(Executor& executor, const Cubes<Executor>& cubes, std::uint32_t firstLayer,
                                 std::uint32_t endLayer) {
    const Owned<BitMask> crossed = emptyMask(executor, cubes.inside.size.template as<std::int64_t>());
    std::uint32_t* const words = crossed.view.words;
    const std::uint32_t first = firstLayer * cubes.inside.planeWords;
    executor.forEach(
        "finding crossed cubes", std::int64_t{endLayer - firstLayer} * cubes.inside.planeWords,
        [=] ON_EXECUTOR(std::uint32_t index) { words[first + index] = cubes.crossedBits(first + index); });
    return ranked(executor, crossed);
}

}  // namespace texelscope
