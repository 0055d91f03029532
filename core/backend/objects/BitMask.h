#pragma once

#include "core/backend/objects/Executor.h"

namespace texelscope {

/// The index of a texel's bit in a BitMask.
using Place = std::uint32_t;

/// The offsets from a place to its neighbours in other rows, which wrap round at 32 bits.
struct Neighbours {
    int count = 0;
    std::array<Place, 24> offsets{};
};

/// Divides the index of a word, which has at most 27 bits, by a multiplication.
class WordDivisor {
public:
    constexpr explicit WordDivisor(std::uint32_t divisor)
        : m_shift(27 + static_cast<int>(std::bit_width(divisor))),
          m_factor(((std::uint64_t{1} << m_shift) / divisor) + 1) {}

    constexpr std::uint32_t quotientOf(std::uint32_t word) const {
        return (std::uint64_t{word} * m_factor) >> m_shift;
    }

private:
    int m_shift;
    std::uint32_t m_factor;
};

/// A bit for each texel. Bits of 0 surround each row, each plane and the whole, so every texel has all its
/// neighbours.
struct BitMask {
    static constexpr std::int64_t wordsFor(const Index3& size) {
        const std::int64_t row = (size.x / 32) + 1;
        return (row * (size.y + 1) * (size.z > 1 ? size.z + 2 : 1)) + (2 * (row + 1));
    }

    constexpr explicit BitMask(const Index3& texels)
        : size(texels.as<int>()), rowWords((size.x / 32) + 1), planeWords(rowWords * (size.y + 1)),
          firstWord((size.z > 1 ? planeWords : 0) + rowWords + 1), wordCount(wordsFor(texels)) {}

    constexpr std::uint32_t wordOf(const Int3& texel) const {
        return firstWord + (texel.z * planeWords) + (texel.y * rowWords) + (texel.x >> 5);
    }
    constexpr Int3 texelAt(Place place) const {
        const std::uint32_t word = (place / 32) - firstWord;
        const std::uint32_t z = byPlanes.quotientOf(word);
        const std::uint32_t inPlane = word - (z * planeWords);
        const std::uint32_t y = byRows.quotientOf(inPlane);
        return Vector3<std::uint32_t>{(32 * (inPlane - (y * rowWords))) + (place % 32), y, z}.as<int>();
    }
    /// The bits of a word that stand for texels.
    constexpr std::uint32_t texelBitsOf(std::uint32_t word) const {
        if (word < firstWord) return 0;
        const Int3 first = texelAt(32 * word);
        if (first.y >= size.y || first.z >= size.z) return 0;
        return size.x - first.x >= 32 ? ~0U : (1U << (size.x - first.x)) - 1;
    }
    constexpr bool has(Place place) const { return ((words[place / 32] >> (place % 32)) & 1U) != 0; }

    /// The neighbours that differ along at most `connectivity` axes, in the order of storage.
    Neighbours neighbours(int connectivity) const {
        Neighbours found;
        for (int index = 0; index < 27; ++index) {
            const Int3 step{(index % 3) - 1, (index / 3 % 3) - 1, (index / 9) - 1};
            if ((step.y != 0 || step.z != 0) && step.dot(step) <= connectivity && (step.z == 0 || size.z > 1))
                found.offsets.at(found.count++) =
                    step.x + (32 * ((step.y * rowWords) + (step.z * planeWords)));
        }
        return found;
    }

    Int3 size;
    std::uint32_t rowWords;
    std::uint32_t planeWords;
    std::uint32_t firstWord;
    std::uint32_t wordCount;
    WordDivisor byRows{rowWords};
    WordDivisor byPlanes{planeWords};
    std::uint32_t* words = nullptr;
};

/// A view for the steps of an algorithm, together with the memory that it points into.
template <class View>
struct Owned {
    template <class T>
    T* keep(const Scratch<T>& array) {
        arrays.push_back(array);
        return array.get();
    }

    View view;
    std::vector<std::shared_ptr<void>> arrays;
};

inline Owned<BitMask> emptyMask(ScratchMemory& memory, const Index3& size) {
    Owned<BitMask> mask{BitMask(size)};
    mask.view.words = mask.keep(memory.zeros<std::uint32_t>(mask.view.wordCount));
    return mask;
}

/// The texels above a floor, or without one, those that are not 0.
template <class Executor>
Owned<BitMask> maskOf(Executor& executor, const ChannelOperand& image, std::optional<double> floor = {}) {
    Owned<BitMask> mask = emptyMask(executor, image.shape().size);
    executor.pack(image, floor, mask.view);
    return mask;
}

template <class Executor>
void invert(Executor& executor, const BitMask& mask) {
    executor.forEach("inverting a mask", mask.wordCount,
                     [=] ON_EXECUTOR(std::uint32_t word) { mask.words[word] ^= mask.texelBitsOf(word); });
}

template <class Executor>
void writeMask(Executor& executor, const BitMask& mask, const ChannelTarget& target) {
    executor.fill(target, mask, [] ON_EXECUTOR(Place, const Int3&) { return 1U; });
}

/// A mask whose texels are counted in the order of storage, so that arrays need an element for those alone.
struct RankedMask : BitMask {
    /// How many of the mask's texels precede a place.
    ON_EXECUTOR std::uint32_t rankOf(Place place) const {
        return ranks[place / 32] + countOfBits(words[place / 32] & ((1U << (place % 32)) - 1));
    }

    const std::uint32_t* ranks = nullptr;
    std::uint32_t count = 0;
};

template <class Executor>
Owned<RankedMask> ranked(Executor& executor, const Owned<BitMask>& bits) {
    const BitMask mask = bits.view;
    Owned<RankedMask> result{{mask}, bits.arrays};
    std::uint32_t* const ranks = result.keep(executor.template allocate<std::uint32_t>(mask.wordCount));
    executor.forEach("counting a mask", mask.wordCount,
                     [=] ON_EXECUTOR(std::uint32_t word) { ranks[word] = countOfBits(mask.words[word]); });
    result.view.ranks = ranks;
    result.view.count = executor.scan(ranks, mask.wordCount);
    return result;
}

/// The place of each of a mask's texels, by its rank.
template <class Executor>
Scratch<Place> placesOf(Executor& executor, const RankedMask& mask) {
    const Scratch<Place> listed = executor.template allocate<Place>(mask.count);
    Place* const places = listed.get();
    // A GPU's threads each take a byte, so that those of a warp write near each other.
    constexpr std::uint32_t bits = Executor::lanes == 1 ? 8 : 32;
    executor.forEach("listing a mask", mask.wordCount * (32 / bits), [=] ON_EXECUTOR(std::uint32_t part) {
        const Place first = part * bits;
        const std::uint32_t own = (mask.words[first / 32] >> (first % 32)) & (~0U >> (32 - bits));
        if (own == 0) return;
        Place* next = places + mask.rankOf(first);
        forEachBit(own, [&](int bit) { *next++ = first + bit; });
    });
    return listed;
}

}  // namespace texelscope
