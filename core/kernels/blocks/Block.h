#pragma once

#include "core/base/HostBuffer.h"
#include "core/kernels/HostDevice.h"
#include <array>
#include <cstring>

namespace texelscope {

// What the block-compressed formats share. They are written from the Khronos Data Format Specification.

/// A block decodes to 4 × 4 texels, row by row, of up to four channels. For BC6H the numbers are the bits of
/// halves.
using DecodedTexel = std::array<int, 4>;
using DecodedBlock = std::array<DecodedTexel, 16>;

/// The bits of a block, lowest first. A block of 8 bytes has only the first word.
using BlockBits = std::array<std::uint64_t, 2>;

struct BlockVariant {
    bool isSigned = false;
    /// Whether BC1's black is opaque, and never transparent.
    bool opaque = false;
};

/// Takes fields from a block of 8 or 16 bytes, from its lowest bit up.
class BitReader {
public:
    HOST_DEVICE explicit BitReader(Bytes block) {
        memcpy(&m_low, block.data(), sizeof m_low);
        if (block.size() > sizeof m_low) memcpy(&m_high, &block[sizeof m_low], sizeof m_high);
    }

    /// Takes the next `count` bits, which are at most 31.
    constexpr int take(int count) {
        const std::uint64_t field = m_low & ((std::uint64_t{1} << count) - 1);
        m_low = (m_low >> count) | (m_high << 1U << (63 - count));
        m_high >>= count;
        return static_cast<int>(field);
    }

private:
    std::uint64_t m_low = 0;
    std::uint64_t m_high = 0;
};

/// Fills a block with fields, from its lowest bit up.
class BitWriter {
public:
    /// Adds the lowest `count` bits of a value, which are at most 31.
    constexpr void put(int value, int count) {
        const std::uint64_t field = static_cast<std::uint32_t>(value) & ((std::uint64_t{1} << count) - 1);
        if (m_count < 64) {
            m_bits[0] |= field << m_count;
            m_bits[1] |= field >> 1U >> (63 - m_count);
        } else if (count > 0) {
            m_bits[1] |= field << (m_count - 64);
        }
        m_count += count;
    }

    constexpr const BlockBits& bits() const { return m_bits; }

private:
    BlockBits m_bits{};
    int m_count = 0;
};

/// Widens a field of at least 4 bits to 8 by repeating its highest bits.
constexpr int widenedToByte(int value, int bits) {
    return (value << (8 - bits)) | (value >> ((2 * bits) - 8));
}

constexpr int signExtended(int value, int bits) {
    return (value & ((1 << (bits - 1)) - 1)) - (value & (1 << (bits - 1)));
}

}  // namespace texelscope
