#pragma once

#include "core/io/textures/TexelFormat.h"

#include <cstring>

// The decoders of block-compressed formats, written from the Khronos Data Format Specification.

namespace texelscope {

/// A block decodes to 4 × 4 texels, row by row, of up to four channels. For BC6H the numbers are the bits of
/// halves.
using DecodedTexel = std::array<int, 4>;
using DecodedBlock = std::array<DecodedTexel, 16>;

struct BlockVariant {
    bool isSigned = false;
    /// Whether BC1's black is opaque, and never transparent.
    bool opaque = false;
};

void decodeBc1(Bytes block, BlockVariant variant, DecodedBlock& out);
void decodeBc2(Bytes block, BlockVariant variant, DecodedBlock& out);
void decodeBc3(Bytes block, BlockVariant variant, DecodedBlock& out);
void decodeBc4(Bytes block, BlockVariant variant, DecodedBlock& out);
void decodeBc5(Bytes block, BlockVariant variant, DecodedBlock& out);
void decodeBc6h(Bytes block, BlockVariant variant, DecodedBlock& out);
void decodeBc7(Bytes block, BlockVariant variant, DecodedBlock& out);
void decodeEtc2(Bytes block, BlockVariant variant, DecodedBlock& out);
void decodeEtc2PunchThrough(Bytes block, BlockVariant variant, DecodedBlock& out);
void decodeEtc2WithAlpha(Bytes block, BlockVariant variant, DecodedBlock& out);
void decodeEacOne(Bytes block, BlockVariant variant, DecodedBlock& out);
void decodeEacTwo(Bytes block, BlockVariant variant, DecodedBlock& out);

/// The ASTC format with a name such as ASTC_6x5_SRGB. Returns nothing for a block size that ASTC does not
/// have.
std::optional<TexelFormat> astcFormat(std::string_view name);

/// Takes fields from a block of 8 or 16 bytes, from its lowest bit up.
class BitReader {
public:
    explicit BitReader(Bytes block) {
        std::memcpy(&m_low, block.data(), sizeof m_low);
        if (block.size() > sizeof m_low) std::memcpy(&m_high, &block[sizeof m_low], sizeof m_high);
    }

    /// Takes the next `count` bits, which are at most 31.
    int take(int count) {
        const std::uint64_t field = m_low & ((std::uint64_t{1} << count) - 1);
        m_low = (m_low >> count) | (m_high << 1U << (63 - count));
        m_high >>= count;
        return static_cast<int>(field);
    }

private:
    std::uint64_t m_low = 0;
    std::uint64_t m_high = 0;
};

/// Widens a field of at least 4 bits to 8 by repeating its highest bits.
constexpr int widenedToByte(int value, int bits) {
    return (value << (8 - bits)) | (value >> ((2 * bits) - 8));
}

constexpr int signExtended(int value, int bits) {
    return (value & ((1 << (bits - 1)) - 1)) - (value & (1 << (bits - 1)));
}

}  // namespace texelscope
