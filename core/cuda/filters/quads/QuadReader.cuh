#pragma once

#include "core/cuda/filters/quads/Quads.cuh"
#include <bit>

namespace texelscope::cuda {

/// Converts integers of 8 or 16 bits in two instructions. With the bits of `flip` inverted, they count
/// upwards from the least.
template <class Value>
struct SmallIntegers;

template <>
struct SmallIntegers<float> {
    SmallIntegers(const ValueCoding<float>& coding, const ScalarRows& rows)
        : flip(rows.signBit), zero(shifter + static_cast<float>(rows.signBit)), slope(coding.slope),
          intercept(coding.intercept) {}

    __device__ float operator()(std::uint32_t count) const {
        return fmaf(sameBits<float>(sameBits<std::uint32_t>(float{shifter}) | count) - zero, slope,
                    intercept);
    }

    /// The float whose low bits count in ones.
    static constexpr float shifter = 0x1p23F;
    std::uint32_t flip;
    float zero;
    float slope;
    float intercept;
};

template <>
struct SmallIntegers<std::uint32_t> {
    SmallIntegers(const KeyCoding<std::uint32_t>& coding, const ScalarRows& rows) {
        const std::uint32_t mask = rows.bytes == 1 ? 0xffU : 0xffffU;
        const std::uint32_t ofLowest = coding.decode(0 - rows.signBit);
        const std::uint32_t ofHighest = coding.decode(mask - rows.signBit);
        flip = rows.signBit ^ (ofHighest < ofLowest ? mask : 0);
        least = std::min(ofLowest, ofHighest);
    }

    __device__ std::uint32_t operator()(std::uint32_t count) const { return least + count; }

    std::uint32_t flip;
    std::uint32_t least;
};

/// One array of an input, with its border.
template <class Coding>
struct QuadReader {
    using Value = typename Coding::Value;

    QuadReader(const Storage& image, const DeviceStorage::Part& part, const Border& border, const Coding& by)
        : rows(part, image.shape().type), texels{DeviceStorage::of(image).channel(part.firstChannel)},
          size(image.shape().size.as<int>()),
          channelBits(std::countr_zero(static_cast<std::uint64_t>(part.texel().channels))), mode(border.mode),
          coding(by), fill(by.fill(border.fill)), small(by, rows) {
        if (mode == Address::Clamp || mode == Address::Border)
            varying = {0, roundedUp(size.x << channelBits, 4)};
        if (rows.movesQuads && decodesQuickly()) direct.y = (size.x << channelBits) & ~3;
        repeatsQuads = direct.y == size.x << channelBits &&
                       (mode == Address::Wrap || (mode == Address::Mirror && channelBits == 0));
    }

    /// Brings y and z inside the image, and returns false for a row of the border's fill.
    __device__ bool address(Int3& at) const {
        if (mode == Address::Clamp) {
            at = {at.x, min(max(at.y, 0), size.y - 1), min(max(at.z, 0), size.z - 1)};
            return true;
        }
        at = {at.x, addressed(at.y, size.y, mode), addressed(at.z, size.z, mode)};
        return (at.y | at.z) >= 0;
    }

    /// Loads the first `count` of some quads that are `step` apart, and hands each to `take(index, values)`.
    /// All lie inside the image and in the direct range. The loads are under way before the first is awaited.
    template <int Most, class Take>
    __device__ void loadQuads(const Int3& first, const Int3& step, int count, const Take& take) const {
        const auto placeOf = [&](int index) { return first + (step * index); };
        const auto takeAll = [&](const auto& words, const auto& decode) {
            UNROLL for (int index = 0; index < Most; ++index) {
                if (index > 0 && index >= count) break;
                take(index, decode(words[index]));
            }
        };
        if (rows.bytes == 4) {
            takeAll(rows.readEach<uint4, Most>(count, placeOf),
                    [this](const uint4& word) { return ofWords(word); });
        } else if (rows.bytes == 1) {
            takeAll(rows.readEach<unsigned int, Most>(count, placeOf),
                    [this](unsigned int word) { return ofBytes(word); });
        } else {
            const auto words = rows.readEach<uint2, Most>(count, placeOf);
            if (rows.type == ScalarType::Float16)
                takeAll(words, [this](const uint2& word) { return ofHalves(word); });
            else
                takeAll(words, [this](const uint2& word) { return ofShorts(word); });
        }
    }

    /// Reads a quad anywhere, as a rule with a fetch for each scalar.
    __device__ __noinline__ Quad<Value> anyQuad(Int3 at) const {
        if (!address(at)) return {fill, fill, fill, fill};
        if (repeatsQuads) {
            const int x = addressed(at.x, direct.y, mode);
            Four<Value> quad;
            loadQuads<1>({x & ~3, at.y, at.z}, {}, 1, [&](int, const Four<Value>& values) { quad = values; });
            return (x & 3) == 0 ? sameBits<Quad<Value>>(quad)
                                : Quad<Value>{quad[3], quad[2], quad[1], quad[0]};
        }
        Four<int> places{};
        UNROLL for (int lane = 0; lane < 4; ++lane) places[lane] =
            addressed((at.x + lane) >> channelBits, size.x, mode);
        QuadBits<std::uint32_t> bits{};
        if (channelBits == 2) {
            bits = sameBits<QuadBits<std::uint32_t>>(texels.template fetch<uint4>({places[0], at.y, at.z}));
        } else {
            Four<uint2> fetched{};
            UNROLL for (int lane = 0; lane < 4; ++lane) fetched[lane] =
                texels.template fetch<uint2>({places[lane], at.y, at.z});
            UNROLL for (int lane = 0; lane < 4; ++lane) bits[lane] =
                (lane & channelBits) != 0 ? fetched[lane].y : fetched[lane].x;
        }
        Four<Value> values = decodedEach(coding, bits);
        UNROLL for (int lane = 0; lane < 4; ++lane) if (places[lane] == beyondBorder) values[lane] = fill;
        return sameBits<Quad<Value>>(values);
    }

    /// Like `loadQuads` for a step forwards, but the quads may lie anywhere.
    template <int Most, class Take>
    __device__ void loadAnyQuads(const Int3& first, const Int3& step, int count, const Take& take) const {
        const Int3 last = first + (step * (count - 1));
        if ((first.x | first.y | first.z) >= 0 && last.x < direct.y && last.y < size.y && last.z < size.z) {
            loadQuads<Most>(first, step, count, take);
            return;
        }
        UNROLL for (int index = 0; index < Most; ++index) if (index < count)
            take(index, sameBits<Four<Value>>(anyQuad(first + (step * index))));
    }

    ScalarRows rows;
    ArrayTexels<std::uint32_t> texels;
    Int3 size;
    /// A texel of the array has 2 to the power of this many scalars.
    int channelBits;
    /// The range of x in which one access gives a quad.
    int2 direct{};
    /// The range of x beyond either end of which all the quads of a row are alike.
    int2 varying{-(1 << 30), 1 << 30};
    /// Whether each quad beyond the ends of a row is one of the row's own, perhaps reversed.
    bool repeatsQuads = false;
    Address mode;
    Coding coding;
    Value fill;
    SmallIntegers<Value> small;

private:
    bool decodesQuickly() const {
        if constexpr (std::is_integral_v<Value>)
            return true;
        else
            return isFloat(rows.type) ? coding.isPlain : coding.scalesInFloats;
    }

    __device__ Four<Value> ofWords(const uint4& word) const {
        if constexpr (std::is_integral_v<Value>)
            return {coding.decode(word.x), coding.decode(word.y), coding.decode(word.z),
                    coding.decode(word.w)};
        else
            return sameBits<Four<Value>>(word);
    }
    __device__ Four<Value> ofHalves(const uint2& word) const {
        const auto widened = [](unsigned int pair) {
            return __half22float2(__halves2half2(__ushort_as_half(pair), __ushort_as_half(pair >> 16U)));
        };
        return ofWords(sameBits<uint4>(std::array<float2, 2>{widened(word.x), widened(word.y)}));
    }
    __device__ Four<Value> ofShorts(const uint2& word) const {
        return ofCounts(
            unpacked(uint2{word.x ^ (small.flip * 0x1'0001U), word.y ^ (small.flip * 0x1'0001U)}));
    }
    __device__ Four<Value> ofBytes(std::uint32_t word) const {
        return ofCounts(unpacked(word ^ (small.flip * 0x0101'0101U)));
    }
    __device__ Four<Value> ofCounts(const QuadBits<std::uint32_t>& counts) const {
        return {small(counts[0]), small(counts[1]), small(counts[2]), small(counts[3])};
    }
};

}  // namespace texelscope::cuda
