#include "core/io/formats/basis/Huffman.h"
#include "core/base/Errors.h"

namespace texelscope {

void failInBasisLz() {
    throw BadData("its Basis Universal data is damaged. Copy or export the file again.");
}

int BitStream::take(int count) {
    int value = 0;
    for (int place = 0; place < count; ++place) value |= bit() << place;
    return value;
}

std::int64_t BitStream::takeVariable(int bits) {
    std::int64_t value = 0;
    for (int place = 0; place < 32; place += bits) {
        value |= std::int64_t{take(bits)} << place;
        if (bit() == 0) return value;
    }
    failInBasisLz();
}

HuffmanCode::HuffmanCode(BitStream& bits) : HuffmanCode(takeLengths(bits)) {}

HuffmanCode::HuffmanCode(const std::vector<int>& lengths) {
    for (int length = 1; length <= longest; ++length)
        for (int symbol = 0; symbol < std::ssize(lengths); ++symbol) {
            if (lengths[symbol] != length) continue;
            ++m_counts[length];
            m_symbols.push_back(symbol);
        }
}

std::vector<int> HuffmanCode::takeLengths(BitStream& bits) {
    const std::size_t total = bits.take(14);
    if (total == 0) return {};
    constexpr std::array order{17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16};
    const std::size_t stored = bits.take(5);
    if (stored > order.size()) failInBasisLz();
    std::vector<int> lengthsOfLengths(order.size());
    for (std::size_t index = 0; index < stored; ++index) lengthsOfLengths[order[index]] = bits.take(3);
    const HuffmanCode code(lengthsOfLengths);

    // The symbols after the lengths are two runs of zeros and two of the last length. These are each one's
    // shortest run, and the bits that add to it.
    constexpr std::array<std::pair<int, int>, 4> runs{{{3, 3}, {11, 7}, {3, 2}, {7, 7}}};
    std::vector<int> lengths;
    while (lengths.size() < total) {
        const int symbol = code.decode(bits);
        if (symbol <= longest) {
            lengths.push_back(symbol);
            continue;
        }
        const int run = symbol - longest - 1;
        if (run >= 2 && lengths.empty()) failInBasisLz();
        const int repeated = run >= 2 ? lengths.back() : 0;
        lengths.insert(lengths.end(), runs[run].first + bits.take(runs[run].second), repeated);
    }
    if (lengths.size() > total) failInBasisLz();
    return lengths;
}

int HuffmanCode::decode(BitStream& bits) const {
    // `rank` is the code's place among those of its length.
    for (int length = 1, rank = 0, first = 0; length <= longest; ++length) {
        rank = (2 * rank) + bits.bit();
        if (rank < m_counts[length]) return m_symbols[first + rank];
        rank -= m_counts[length];
        first += m_counts[length];
    }
    failInBasisLz();
}

}  // namespace texelscope
