#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace texelscope {

[[noreturn]] void failInBasisLz();

/// Reads bits from the lowest of each byte up. Throws BadData at the end.
class BitStream {
public:
    explicit BitStream(std::string_view bytes) : m_bytes(bytes) {}

    int bit() {
        if (m_position / 8 == m_bytes.size()) failInBasisLz();
        const int value = (static_cast<unsigned char>(m_bytes[m_position / 8]) >> (m_position % 8)) & 1;
        ++m_position;
        return value;
    }
    int take(int count);
    /// Takes a number in chunks of `bits` bits, each with one more that says whether another follows.
    std::int64_t takeVariable(int bits);

private:
    std::string_view m_bytes;
    std::size_t m_position = 0;
};

/// A canonical Huffman code.
class HuffmanCode {
public:
    /// Reads the lengths of a code as BasisLZ stores them, which is much as Deflate does.
    explicit HuffmanCode(BitStream& bits);

    int decode(BitStream& bits) const;

private:
    static constexpr int longest = 16;

    explicit HuffmanCode(const std::vector<int>& lengths);
    static std::vector<int> takeLengths(BitStream& bits);

    /// The number of symbols of each length, and the symbols in the order of their codes.
    std::array<int, longest + 1> m_counts{};
    std::vector<int> m_symbols;
};

}  // namespace texelscope
