#include "core/data/VisitScalar.h"
#include "core/io/formats/Formats.h"
#include "core/io/formats/jpeg/Jpeg.h"
#include "core/io/formats/png/Png.h"
#include "core/io/pictures/PackedRows.h"
#include "core/io/pictures/Tags.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace texelscope {
namespace {

enum class BmpCompression : std::uint8_t { None, Rle8, Rle4, Masks, Jpeg, Png, AlphaMasks, Rle24 };

/// The info header in its longest form. The fields that a shorter one lacks are 0.
struct BmpInfo {
    std::uint32_t size = 0;
    std::int32_t width = 0, height = 0;
    std::uint16_t planes = 0, bits = 0;
    std::uint32_t compression = 0, imageBytes = 0;
    std::int32_t densityX = 0, densityY = 0;
    std::uint32_t colours = 0, importantColours = 0;
    std::array<std::uint32_t, 4> masks{};

    bool isOs2() const { return size < 40 || size == 64; }
};

constexpr std::int64_t bmpInfoOffset = 14;
constexpr std::uint32_t oldestBmpInfoSize = 12;

BmpInfo readBmpInfo(const File& file) {
    BmpInfo info{.size = readHeader<std::uint32_t>(file, bmpInfoOffset)};
    if (info.size == oldestBmpInfoSize) {
        const auto [width, height, planes, bits] = readHeader<std::array<std::uint16_t, 4>>(file, 18);
        return {info.size, width, height, planes, bits};
    }
    file.require(bmpInfoOffset, info.size, "the header");
    const std::size_t known = std::min<std::size_t>(info.size, info.isOs2() ? 40 : sizeof info);
    file.read(bmpInfoOffset, std::as_writable_bytes(std::span(&info, 1)).first(known));
    return info;
}

/// The compression that a header states. OS/2 gave two of the numbers other meanings, which the bit depth
/// tells apart.
BmpCompression compressionOfBmp(const BmpInfo& info) {
    if (info.compression == 3 && info.bits == 1)
        throw BadData("it is compressed as a fax (Huffman 1D), which is not supported. Export it as PNG.");
    if (info.compression == 4 && info.bits == 24 && info.size <= 64) return BmpCompression::Rle24;
    if (info.compression > 6)
        throw BadData(
            fmt::format("its compression, {}, is not supported. Export it as PNG.", info.compression));
    return static_cast<BmpCompression>(info.compression);
}

/// Reads the palette, which lies between the header and the texels.
RowUnpacker bmpPaletteUnpacker(const File& file, const BmpInfo& info, std::int64_t start, int indexBits) {
    const std::int64_t offset = bmpInfoOffset + info.size;
    const int entryBytes = info.size == oldestBmpInfoSize ? 3 : 4;
    const std::int64_t count = std::clamp<std::int64_t>((start - offset) / entryBytes, 0, 1 << info.bits);
    file.require(offset, count * entryBytes, "the palette");
    return paletteUnpacker(indexBits, file.text(offset, count * entryBytes),
                           maskUnpacker(8 * entryBytes, {0xff0000, 0xff00, 0xff}));
}

/// Unpacks 64-bit texels, which are linear BGRA in fixed point with 13 fractional bits.
void unpackFixedPointRow(Bytes row, WritableBytes out) {
    for (std::int64_t index = 0; index < std::ssize(out) / 4; ++index)
        storeScalar(out.data(), index % 2 == 0 ? index ^ 2 : index,
                    static_cast<float>(loadScalar<std::int16_t>(row.data(), index)) / 8192);
}

RowUnpacker bmpUnpacker(const File& file, const BmpInfo& info, BmpCompression compression,
                        std::int64_t start) {
    if (std::has_single_bit(info.bits) && info.bits <= 8)
        return bmpPaletteUnpacker(file, info, start, compression == BmpCompression::Rle4 ? 8 : info.bits);
    if (info.bits == 64) return {64, 4, ScalarType::Float32, unpackFixedPointRow};
    if (info.bits != 16 && info.bits != 24 && info.bits != 32)
        throw BadData(fmt::format("it claims {} bits for a texel, which no BMP has.", info.bits));

    std::vector<std::uint32_t> masks{0xff0000, 0xff00, 0xff};
    if (info.bits == 16) masks = {0x7c00, 0x3e0, 0x1f};
    std::uint32_t alpha = info.bits == 32 && info.masks[3] == 0xff000000 ? info.masks[3] : 0;
    if (compression == BmpCompression::Masks || compression == BmpCompression::AlphaMasks) {
        // The masks follow a header of 40 bytes, and longer ones have them in the same place.
        const auto colours = readHeader<std::array<std::uint32_t, 3>>(file, 54);
        masks.assign(colours.begin(), colours.end());
        alpha =
            compression == BmpCompression::AlphaMasks ? readHeader<std::uint32_t>(file, 66) : info.masks[3];
    }
    if (alpha != 0) masks.push_back(alpha);
    return maskUnpacker(info.bits, masks);
}

/// Expands runs into rows that have a byte for each index, or three for each colour. Texels that the runs
/// skip get the palette's first colour, or black.
class BmpRunDecoder {
public:
    BmpRunDecoder(int bits, const Index3& size, WritableBytes out) : m_bits(bits), m_size(size), m_out(out) {}

    void decode(ByteCursor& data, const Task& task) {
        std::ranges::fill(m_out, std::byte{0});
        while (m_y < m_size.y) {
            if (const int count = data.next(); count > 0) {
                put(count, data.take(divideRoundingUp(m_bits, 8)));
            } else if (const int escape = data.next(); escape == 0) {
                m_x = 0;
                task.checkpoint(m_y++, m_size.y);
            } else if (escape == 1) {
                return;
            } else if (escape == 2) {
                m_x += data.next();
                m_y += data.next();
            } else {
                put(escape, data.take(std::size_t{2} * divideRoundingUp(escape * m_bits, 16)));
            }
        }
    }

private:
    /// Repeats `packed` for as long as needed. Some writers let a run go on into the row's padding.
    void put(std::int64_t count, Bytes packed) {
        const std::int64_t texelBytes = divideRoundingUp(m_bits, 8);
        const std::int64_t first = ((m_y * m_size.x) + m_x) * texelBytes;
        const std::int64_t bytes = std::min(count, m_size.x - m_x) * texelBytes;
        for (std::int64_t index = 0, from = 0; index < bytes; ++index) {
            const bool isHighHalf = m_bits == 4 && index % 2 == 0;
            const std::byte value = isHighHalf ? packed[from] >> 4 : packed[from++];
            m_out[first + index] = m_bits == 4 ? value & std::byte{15} : value;
            if (from == std::ssize(packed)) from = 0;
        }
        m_x += count;
    }

    int m_bits;
    Index3 m_size;
    WritableBytes m_out;
    std::int64_t m_x = 0;
    std::int64_t m_y = 0;
};

PackedRows runLengthBmpRows(const SharedFile& file, const BmpInfo& info, const Index3& size,
                            std::int64_t start) {
    // A jump passes over at most 255 rows of 255 texels.
    file->require(start, std::max<std::int64_t>(size.product() >> 16, 2), "the texels");
    const std::int64_t pitch = size.x * divideRoundingUp<int>(info.bits, 8);
    return {bytesDecodedOnce(pitch * size.y,
                             [=](WritableBytes out, const Task& task) {
                                 ByteCursor data(*file, start);
                                 BmpRunDecoder(info.bits, size, out).decode(data, task);
                             }),
            pitch};
}

PackedRows plainBmpRows(const SharedFile& file, const BmpInfo& info, const Index3& size, std::int64_t start) {
    const auto pitch = divideRoundingUp<std::int64_t>(size.x * info.bits, 32) * 4;
    // Some writers leave out the last row's padding, as the file's stated size then shows.
    const bool endsAsStated = readHeader<std::uint32_t>(*file, 2) == file->size();
    const std::int64_t lastRow = endsAsStated ? divideRoundingUp<std::int64_t>(size.x * info.bits, 8) : pitch;
    return {bytesInPlace(file, start, ((size.y - 1) * pitch) + lastRow), pitch};
}

std::vector<Dataset> openBmp(const SharedFile& file, const OpenOptions& /*options*/) {
    const BmpInfo info = readBmpInfo(*file);
    const std::int64_t start = readHeader<std::uint32_t>(*file, 10);
    if (start < bmpInfoOffset + info.size)
        throw BadData("its header is damaged: the texels would start inside it. Export the file again.");
    const BmpCompression compression = compressionOfBmp(info);
    if (compression == BmpCompression::Jpeg) return openJpegAt(file, start);
    if (compression == BmpCompression::Png) return {openPngAt(file, start)};

    const bool isRunLength = compression == BmpCompression::Rle8 || compression == BmpCompression::Rle4 ||
                             compression == BmpCompression::Rle24;
    if (isRunLength && compression != BmpCompression::Rle24 &&
        info.bits != (compression == BmpCompression::Rle8 ? 8 : 4))
        throw BadData(fmt::format("its kind of run-length coding is not for texels of {} bits.", info.bits));
    const RowUnpacker unpacker = bmpUnpacker(*file, info, compression, start);
    const Index3 size{info.width, std::abs(std::int64_t{info.height}), 1};
    Layout{{size, unpacker.channels, unpacker.type}}.checkedBytes();
    PackedRows rows = (isRunLength ? runLengthBmpRows : plainBmpRows)(file, info, size, start);
    rows.bottomUp = info.height > 0;

    Dataset dataset = unpackedPicture(size, unpacker, rows);
    dataset.encoding.linearLight = info.bits == 64;
    setTexelDensities(dataset.geometry, info.densityX, info.densityY);
    dataset.metadata = {{"bit depth", std::to_string(info.bits)},
                        {"compression", isRunLength ? "run-length" : "none"}};
    return {dataset};
}

}  // namespace

Format bmpFormat() {
    return {.name = "BMP",
            .extensions = {"bmp"},
            .recognises =
                [](const SharedFile&, std::string_view head) {
                    return head.starts_with("BM") && head.size() > 17 &&
                           head.substr(15, 3) == std::string_view("\0\0\0", 3);
                },
            .open = openBmp};
}

}  // namespace texelscope
