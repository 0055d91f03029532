#pragma once

#include "core/cpu/blocks/HostBlocks.h"
#include "core/data/VisitScalar.h"
#include "core/kernels/blocks/Decoders.h"
#include "core/kernels/blocks/Encoders.h"
#include <bit>

namespace texelscope {

/// Encodes a row of blocks, as many at a time as `Real` has lanes. The image's last texels stand in for any
/// beyond it.
template <class Real>
struct RowEncoding {
    using Scalars = std::array<std::array<std::array<float, fitting::laneCount<Real>>, 4>, 16>;

    template <NativeBlocks Codec>
    void operator()() const {
        constexpr int lanes = fitting::laneCount<Real>;
        const std::int64_t count = row.blocks.size().x;
        for (std::int64_t first = 0; first < count; first += lanes) {
            Scalars scalars;
            const Index3 block = row.blocks.begin + Index3{first, 0, 0};
            if (Codec != NativeBlocks::Bc6h && !coding.isSigned &&
                (4 * (block.x + lanes)) + 3 <= row.shape.size.x)
                gatherBytes(block, scalars);
            else
                for (int lane = 0; lane < lanes; ++lane)
                    gather<Codec>(block + Index3{lane, 0, 0}, lane, scalars);
            fitting::encodeBlocks<Codec, Real>(
                [&](int texel) { return std::bit_cast<fitting::Colour<Real, 4>>(scalars[texel]); },
                coding.isSigned, coding.isThorough,
                [&](int lane, const BlockBits& bits) {
                    if (first + lane < count)
                        std::memcpy(row.out + ((first + lane) * blockBytesOf(Codec)), bits.data(),
                                    blockBytesOf(Codec));
                });
        }
    }

    /// Gathers unsigned bytes for all lanes, by reading each texel as a word. The row must go on for three
    /// more texels.
    void gatherBytes(const Index3& block, Scalars& scalars) const {
        using Words = fitting::Whole<Real>;
        const std::int64_t channels = row.shape.channels;
        for (int texel = 0; texel < 16; ++texel) {
            const std::byte* const first =
                row.texels +
                (channels * row.shape.region().offsetOf(
                                {(4 * block.x) + (texel % 4),
                                 std::min((4 * block.y) + (texel / 4), row.shape.size.y - 1), block.z}));
            const auto words = fitting::byLanes<Words>(
                [&](int lane) { return loadScalar<std::int32_t>(first + (4 * channels * lane), 0); });
            UNROLL for (int channel = 0; channel < 4; ++channel) {
                const Words levels =
                    channel < channels ? (words >> (8 * channel)) & 255 : Words{} + (channel == 3 ? 255 : 0);
                const auto values = fitting::convertedLanes<Real>(levels);
                std::memcpy(scalars[texel][channel].data(), &values, sizeof values);
            }
        }
    }

    template <NativeBlocks Codec>
    void gather(const Index3& block, int lane, Scalars& scalars) const {
        using Scalar = std::conditional_t<Codec == NativeBlocks::Bc6h, std::uint16_t, std::uint8_t>;
        const Index3& size = row.shape.size;
        const auto channels = static_cast<int>(row.shape.channels);
        for (int texel = 0; texel < 16; ++texel) {
            const std::int64_t first =
                channels *
                row.shape.region().offsetOf({std::min((4 * block.x) + (texel % 4), size.x - 1),
                                             std::min((4 * block.y) + (texel / 4), size.y - 1), block.z});
            for (int channel = 0; channel < 4; ++channel)
                scalars[texel][channel][lane] = fitting::encoderInputOf<Codec>(
                    channel < channels ? loadScalar<Scalar>(row.texels, first + channel) : 0, channel,
                    channels, coding.isSigned);
        }
    }

    const BlockCoding& coding;
    const BlockRow& row;
};

}  // namespace texelscope
