#include "core/io/formats/basis/BasisLz.h"
#include "core/io/formats/basis/Huffman.h"
#include <cstring>
#include <future>

namespace texelscope {

namespace {

/// Half of a block of ETC1: its colours, or its indices.
using EtcHalf = std::array<std::uint8_t, 4>;

std::vector<EtcHalf> takeEndpoints(BitStream bits, int count) {
    const std::array colourCodes{HuffmanCode(bits), HuffmanCode(bits), HuffmanCode(bits)};
    const HuffmanCode intensityCode(bits);
    const bool isGrey = bits.bit() == 1;
    std::array colour{16, 16, 16};
    int intensity = 0;
    std::vector<EtcHalf> endpoints(count);
    for (EtcHalf& endpoint : endpoints) {
        intensity = (intensity + intensityCode.decode(bits)) % 8;
        for (std::size_t channel = 0; channel < 3; ++channel) {
            int& value = colour[channel];
            value = isGrey && channel > 0
                        ? colour[0]
                        : (value + colourCodes[(value > 9 ? 1 : 0) + (value > 21 ? 1 : 0)].decode(bits)) % 32;
            endpoint[channel] = value << 3;
        }
        // Both halves of the block have this intensity, and the mode is differential with no difference.
        endpoint[3] = (intensity << 5) | (intensity << 2) | 2;
    }
    return endpoints;
}

/// The indices of ETC1 for four rows of selectors, which run from dark to light.
EtcHalf etcIndicesOf(const std::array<int, 4>& rows) {
    constexpr std::array indexOfSelector{3, 2, 0, 1};
    EtcHalf half{};
    for (int place = 0; place < 16; ++place) {
        const int index = indexOfSelector[(rows[place % 4] >> (place / 4 * 2)) & 3];
        half[1 - (place / 8)] |= (index >> 1) << (place % 8);
        half[3 - (place / 8)] |= (index & 1) << (place % 8);
    }
    return half;
}

std::vector<EtcHalf> takeSelectors(BitStream bits, int count) {
    if (bits.take(2) != 0)
        throw BadData("its selectors come from a codebook that only old versions of Basis Universal had. "
                      "Encode it again.");
    const std::optional<HuffmanCode> changes =
        bits.bit() == 1 ? std::nullopt : std::optional(HuffmanCode(bits));
    std::array<int, 4> rows{};
    std::vector<EtcHalf> selectors;
    while (std::ssize(selectors) < count) {
        for (int& row : rows)
            row = changes && !selectors.empty() ? row ^ changes->decode(bits) : bits.take(8);
        selectors.push_back(etcIndicesOf(rows));
    }
    return selectors;
}

struct SliceCodes {
    explicit SliceCodes(BitStream bits)
        : prediction(bits), endpointStep(bits), selector(bits), selectorRun(bits),
          historySize(bits.take(13)) {}

    HuffmanCode prediction;
    HuffmanCode endpointStep;
    HuffmanCode selector;
    HuffmanCode selectorRun;
    int historySize;
};

struct Codebooks {
    std::vector<EtcHalf> endpoints;
    std::vector<EtcHalf> selectors;
    SliceCodes codes;
};

/// A block as its entries in the codebooks.
struct CodedBlock {
    int endpoint = 0;
    int selector = 0;
};

class SliceReader {
public:
    SliceReader(const Codebooks& books, std::string_view bytes)
        : m_books(&books), m_bits(bytes), m_history(books.codes.historySize), m_rover(m_history.size() / 2) {}

    /// Reads a slice's blocks in place of those of the frame before.
    void read(std::vector<CodedBlock>& blocks, std::size_t width, bool isPredicted) {
        // One symbol has two bits of prediction for each of 2 × 2 blocks.
        std::vector<int> symbols(divideRoundingUp<std::size_t>(width, 2));
        for (std::size_t index = 0; index < blocks.size(); ++index) {
            const std::size_t x = index % width;
            const std::size_t y = index / width;
            if (x % 2 == 0 && y % 2 == 0) symbols[x / 2] = takePredictions();
            const auto source = static_cast<Source>((symbols[x / 2] >> ((y % 2 * 4) + (x % 2 * 2))) & 3);
            if (source == Source::Diagonal && isPredicted) continue;
            const std::size_t left = source == Source::Left || source == Source::Diagonal ? 1 : 0;
            const std::size_t up = source == Source::Above || source == Source::Diagonal ? 1 : 0;
            if (x < left || y < up) failInBasisLz();
            blocks[index].endpoint = source == Source::Step
                                         ? takeEndpoint(index > 0 ? blocks[index - 1].endpoint : 0)
                                         : blocks[index - left - (up * width)].endpoint;
            blocks[index].selector = takeSelector();
        }
    }

private:
    /// Where a block's endpoint comes from. In a predicted frame, Diagonal keeps the whole block of the frame
    /// before.
    enum class Source : std::uint8_t { Left, Above, Diagonal, Step };

    int takePredictions() {
        constexpr int repeats = 256;
        if (m_predictionRun > 0) {
            --m_predictionRun;
        } else if (const int symbol = m_books->codes.prediction.decode(m_bits); symbol == repeats) {
            m_predictionRun = m_bits.takeVariable(4) + 2;
        } else {
            m_predictions = symbol;
        }
        return m_predictions;
    }

    int takeEndpoint(int previous) {
        return (previous + m_books->codes.endpointStep.decode(m_bits)) %
               static_cast<int>(m_books->endpoints.size());
    }

    /// A symbol is an entry of the codebook, a place in the history of recent ones, or a run of the history's
    /// first.
    int takeSelector() {
        const std::size_t count = m_books->selectors.size();
        std::size_t place = 0;
        if (m_selectorRun > 0) {
            --m_selectorRun;
        } else if (const std::size_t symbol = m_books->codes.selector.decode(m_bits); symbol < count) {
            remember(static_cast<int>(symbol));
            return static_cast<int>(symbol);
        } else if (symbol == count + m_history.size()) {
            constexpr int longRun = 63;
            const int run = m_books->codes.selectorRun.decode(m_bits);
            m_selectorRun = (run == longRun ? m_bits.takeVariable(7) : run) + 2;
        } else {
            place = symbol - count;
        }
        if (place >= m_history.size()) failInBasisLz();
        std::swap(m_history[place], m_history[place / 2]);
        return m_history[place / 2];
    }

    /// New selectors go round the second half of the history.
    void remember(int selector) {
        if (m_history.empty()) return;
        m_history[m_rover++] = selector;
        if (m_rover == m_history.size()) m_rover /= 2;
    }

    const Codebooks* m_books;
    BitStream m_bits;
    std::vector<int> m_history;
    std::size_t m_rover;
    int m_predictions = 0;
    std::int64_t m_predictionRun = 0;
    std::int64_t m_selectorRun = 0;
};

/// Unpacks a level's images. The blocks of an image's two slices alternate in `out`.
void unpackLevel(const File& file, const Codebooks& books, const std::vector<BasisLzImage>& images,
                 const Index3& blockCount, WritableBytes out, const Task& task) {
    const std::size_t count = blockCount.x * blockCount.y;
    const std::size_t slices = out.size() / (8 * count * images.size());
    for (std::size_t slice = 0; slice < slices; ++slice) {
        std::vector<CodedBlock> blocks(count);
        for (std::size_t image = 0; image < images.size(); ++image) {
            task.checkpoint((slice * images.size()) + image, slices * images.size());
            const FileRange& range = images[image].slices.at(slice);
            SliceReader(books, file.text(range.offset, range.bytes))
                .read(blocks, blockCount.x, images[image].isPredicted);
            for (std::size_t index = 0; index < count; ++index) {
                const std::array block{books.endpoints[blocks[index].endpoint],
                                       books.selectors[blocks[index].selector]};
                std::memcpy(&out[((((image * count) + index) * slices) + slice) * sizeof block], &block,
                            sizeof block);
            }
        }
    }
}

}  // namespace

std::vector<LevelPlace> basisLzLevels(const SharedFile& file, const BasisLzCodebooks& codebooks,
                                      const TextureBuilder& texture,
                                      const std::vector<std::vector<BasisLzImage>>& images) {
    if (codebooks.endpointCount == 0 || codebooks.selectorCount == 0) failInBasisLz();
    for (const FileRange& range : {codebooks.endpoints, codebooks.selectors, codebooks.tables})
        file->require(range.offset, range.bytes, "a codebook");
    const std::shared_future books = std::async(std::launch::deferred, [file, codebooks] {
        const auto textOf = [&](const FileRange& range) { return file->text(range.offset, range.bytes); };
        return Codebooks{takeEndpoints(BitStream(textOf(codebooks.endpoints)), codebooks.endpointCount),
                         takeSelectors(BitStream(textOf(codebooks.selectors)), codebooks.selectorCount),
                         SliceCodes(BitStream(textOf(codebooks.tables)))};
    });
    std::vector<LevelPlace> levels;
    for (std::int64_t level = 0; const std::vector<BasisLzImage>& own : images) {
        for (const BasisLzImage& image : own)
            for (const FileRange& range : image.slices) file->require(range.offset, range.bytes, "a slice");
        const Index3 size = texture.layout().imageAt(level).size;
        const Index3 blocks{divideRoundingUp<std::int64_t>(size.x, 4),
                            divideRoundingUp<std::int64_t>(size.y, 4), 1};
        levels.push_back({bytesDecodedOnce(texture.imageBytes(level) * texture.images(),
                                           [=](WritableBytes out, const Task& task) {
                                               unpackLevel(*file, books.get(), own, blocks, out, task);
                                           }),
                          texture.rowBytes(level), texture.imageBytes(level)});
        ++level;
    }
    return levels;
}

}  // namespace texelscope
