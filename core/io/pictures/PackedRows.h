#pragma once

#include "core/data/Dataset.h"
#include "core/io/store/ByteStore.h"

// Rows of little-endian texels that are palette indices or bit fields, as BMP and TGA store them.

namespace texelscope {

struct RowUnpacker {
    /// The size of one packed texel.
    int bits = 0;
    std::int64_t channels = 0;
    ScalarType type = ScalarType::UInt8;
    /// Unpacks as many texels as `out` holds.
    std::function<void(Bytes row, WritableBytes out)> unpack;

    std::int64_t rowBytes(std::int64_t width) const {
        return divideRoundingUp<std::int64_t>(width * bits, 8);
    }
};

/// Makes an unpacker for bit fields. Each mask is a channel, scaled to the whole range of uint8, or of uint16
/// if any mask has over 8 bits. Throws BadData for a mask that has gaps or lies outside the texel.
RowUnpacker maskUnpacker(int bits, const std::vector<std::uint32_t>& masks);

/// Makes an unpacker for palette indices. `entries` unpacks the palette, whose first colour has the index
/// `firstIndex`. Where a byte holds several indices, its highest bits come first.
RowUnpacker paletteUnpacker(int bits, std::string_view palette, const RowUnpacker& entries,
                            std::int64_t firstIndex = 0);

struct PackedRows {
    SharedBytes bytes;
    /// The bytes from one row to the next.
    std::int64_t pitch = 0;
    bool bottomUp = false;
};

/// A picture with its top row first, which is unpacked on every core when it is first read.
Dataset unpackedPicture(const Index3& size, const RowUnpacker& unpacker, const PackedRows& rows);

/// Reads compressed data from front to back, and throws Truncated at its end.
class ByteCursor {
public:
    ByteCursor(const File& file, std::int64_t offset) : m_data(file.text(offset, file.size() - offset)) {}

    Bytes peek(std::size_t count) const {
        if (count > m_data.size() - m_position)
            throw Truncated("the compressed texels", m_position + count, m_data.size());
        return std::as_bytes(std::span(m_data)).subspan(m_position, count);
    }
    Bytes take(std::size_t count) {
        const Bytes taken = peek(count);
        m_position += count;
        return taken;
    }
    int next() { return std::to_integer<int>(take(1).front()); }

private:
    std::string m_data;
    std::size_t m_position = 0;
};

}  // namespace texelscope
