#include <fmt/format.h>
#include <tbb/enumerable_thread_specific.h>

#include "core/data/VisitScalar.h"
#include "core/io/arrays/MissingData.h"
#include "core/io/arrays/StoredArray.h"
#include "core/io/formats/tiff/TiffFile.h"

namespace texelscope {
namespace {

ScalarType typeOfPage(const PageFormat& format) {
    ScalarKind kind = format.sampleFormat == SAMPLEFORMAT_INT ? ScalarKind::Signed : ScalarKind::Unsigned;
    if (format.sampleFormat == SAMPLEFORMAT_IEEEFP) kind = ScalarKind::Float;
    const bool isPacked = kind == ScalarKind::Unsigned && format.bits < 16;
    const std::optional<ScalarType> type =
        scalarTypeOf(kind, static_cast<int>(divideRoundingUp<std::int64_t>(format.bits, 8)));
    if (!type || (format.bits % 8 != 0 && !isPacked) || format.sampleFormat > SAMPLEFORMAT_VOID)
        throw BadData(fmt::format("its samples, of {} bits and format {}, are not supported.", format.bits,
                                  format.sampleFormat));
    if (format.photometric > PHOTOMETRIC_SEPARATED && format.photometric != PHOTOMETRIC_CFA &&
        format.photometric != PHOTOMETRIC_CIELAB)
        throw BadData(fmt::format("its colour model, number {}, is not supported. Export it as grey or RGB.",
                                  format.photometric));
    return *type;
}

/// Reads tiles, or runs of strips. Each thread has a handle of its own.
class PageReader {
public:
    PageReader(const PageStack& stack, bool keepsIndices)
        : format(stack.pages.front().format),
          expands(format.photometric == PHOTOMETRIC_PALETTE && !keepsIndices && format.samples == 1),
          m_pages(stack.pages), m_grid(stack.shape), m_scalarBytes(bytesOf(typeOfPage(format))),
          m_unwritten(stack.unwritten) {}

    std::int64_t chunkWidth() const { return format.tileWidth > 0 ? format.tileWidth : format.width; }

    /// The rows in a chunk. A single strip that is read in place can be cut anywhere.
    std::int64_t chunkHeight() const {
        if (format.tileWidth > 0) return format.tileHeight;
        const std::int64_t unit = allInPlace() ? 1 : std::max<std::int64_t>(format.stripRows, 1);
        return std::min(std::max<std::int64_t>((1 << 20) / (unit * rowBytes()), 1) * unit, format.height);
    }

    void read(const Shape& place, WritableBytes out) const {
        std::int64_t index = 0;
        for (std::size_t axis = 0; axis < m_grid.size(); ++axis) index = (index * m_grid[axis]) + place[axis];
        const TiffPage& page = m_pages[index];
        const std::int64_t top = place[m_grid.size()] * m_chunkHeight;
        const std::int64_t left = place[m_grid.size() + 1] * chunkWidth();
        const std::int64_t plane = format.planar ? place.back() : 0;
        const std::int64_t rows =
            format.tileWidth > 0 ? m_chunkHeight : std::min(m_chunkHeight, format.height - top);

        std::vector<std::byte> packed(isPlain() ? 0 : rows * rowBytes());
        const WritableBytes stored = isPlain() ? out.first(rows * rowBytes()) : std::span(packed);
        if (page.run > 0) {
            page.file->read(page.run + (((plane * format.height) + top) * rowBytes()), stored);
            if (page.bigEndian) reverseBytes(stored, m_scalarBytes);
        } else {
            decode(handleOn(page), left, top, plane, stored);
        }
        if (!isPlain()) widen(page, packed, out);
    }

    PageFormat format;
    bool expands;

private:
    bool isPlain() const { return format.bits % 8 == 0 && !expands; }
    bool allInPlace() const {
        return std::ranges::all_of(m_pages, [](const TiffPage& page) { return page.run > 0; });
    }
    std::int64_t rowScalars() const { return chunkWidth() * (format.planar ? 1 : format.samples); }
    std::int64_t rowBytes() const {
        return std::max<std::int64_t>(
            divideRoundingUp<std::int64_t>(checkedProduct(rowScalars(), format.bits), 8), 1);
    }

    const TiffHandle& handleOn(const TiffPage& page) const {
        std::unique_ptr<TiffHandle>& handle = m_handles.local();
        if (!handle || handle->file() != page.file) handle = std::make_unique<TiffHandle>(page.file);
        handle->turnTo(page.directory);
        return *handle;
    }

    void decode(const TiffHandle& tiff, std::int64_t left, std::int64_t top, std::int64_t plane,
                WritableBytes out) const {
        if (format.tileWidth > 0) {
            const std::uint32_t tile = TIFFComputeTile(tiff, left, top, 0, plane);
            if (TIFFGetStrileByteCount(tiff, tile) == 0)
                fillUnwritten(out);
            else
                tiff.require(TIFFReadEncodedTile(tiff, tile, out.data(), std::ssize(out)) == std::ssize(out));
            return;
        }
        for (; !out.empty(); top += format.stripRows) {
            const std::int64_t bytes = std::min(format.stripRows * rowBytes(), std::ssize(out));
            const std::uint32_t strip = TIFFComputeStrip(tiff, top, plane);
            if (TIFFGetStrileByteCount(tiff, strip) == 0)
                fillUnwritten(out.first(bytes));
            else
                tiff.require(TIFFReadEncodedStrip(tiff, strip, out.data(), bytes) == bytes);
            out = out.subspan(bytes);
        }
    }

    void fillUnwritten(WritableBytes out) const {
        std::ranges::fill(out, std::byte{0});
        if (format.bits % 8 != 0) return;
        visitScalar(typeOfPage(format), [&]<class T>() {
            for (std::int64_t index = 0; index < std::ssize(out) / m_scalarBytes; ++index)
                storeScalar<T>(out.data(), index, saturatedCast<T>(m_unwritten));
        });
    }

    /// Reads one scalar of an odd bit width. Such scalars start at the high bit of each byte.
    unsigned scalarAt(Bytes row, std::int64_t index) const {
        if (format.bits == 16) return loadScalar<std::uint16_t>(row.data(), index);
        unsigned value = 0;
        for (std::int64_t bit = index * format.bits; bit < (index + 1) * format.bits; ++bit)
            value = (value << 1U) | ((std::to_integer<unsigned>(row[bit / 8]) >> (7 - (bit % 8))) & 1U);
        return value;
    }

    void widen(const TiffPage& page, Bytes packed, WritableBytes out) const {
        std::uint16_t* red = nullptr;
        std::uint16_t* green = nullptr;
        std::uint16_t* blue = nullptr;
        if (expands &&
            (format.bits > 16 || TIFFGetField(handleOn(page), TIFFTAG_COLORMAP, &red, &green, &blue) == 0))
            throw BadData("its palette is missing.");
        // Some writers give a palette's colours in 8 bits, and not in 16.
        const auto isWide = [&](const std::uint16_t* table) {
            return std::ranges::max(std::span(table, 1U << format.bits)) > 255;
        };
        const unsigned shift = expands && std::ranges::any_of(std::array{red, green, blue}, isWide) ? 8 : 0;
        for (std::int64_t index = 0; index < std::ssize(packed) / rowBytes() * rowScalars(); ++index) {
            const unsigned value =
                scalarAt(packed.subspan(index / rowScalars() * rowBytes()), index % rowScalars());
            if (expands)
                for (std::int64_t at = 3 * index; const std::uint16_t* table : {red, green, blue})
                    out[at++] = static_cast<std::byte>(table[value] >> shift);
            else if (format.bits < 8)
                out[index] = static_cast<std::byte>(value * 255 / ((1U << format.bits) - 1));
            else
                storeScalar(out.data(), index, static_cast<std::uint16_t>(value));
        }
    }

    std::vector<TiffPage> m_pages;
    Shape m_grid;
    int m_scalarBytes;
    double m_unwritten;
    std::int64_t m_chunkHeight = chunkHeight();
    mutable tbb::enumerable_thread_specific<std::unique_ptr<TiffHandle>> m_handles;
};

void describeColours(Dataset& dataset, const PageStack& stack, bool keepsIndices) {
    const PageFormat& format = stack.pages.front().format;
    const ImageShape& image = dataset.layout.image;
    const bool hasAlpha = format.extraSample.value_or(EXTRASAMPLE_UNSPECIFIED) != EXTRASAMPLE_UNSPECIFIED;
    const bool isGreyPicture = stack.pages.size() == 1 && format.bits <= 8 && format.samples == 1 &&
                               image.type == ScalarType::UInt8 && image.channels == 1 && !keepsIndices;
    const bool samplesAreColours = format.photometric == PHOTOMETRIC_RGB ||
                                   (format.samples == 2 && hasAlpha) ||
                                   (format.photometric == PHOTOMETRIC_PALETTE && !keepsIndices);
    const bool samplesAreChannels =
        dataset.axes.ends_with('c') && image.channels >= std::max<std::int64_t>(format.samples, 2);
    dataset.isColour = isGreyPicture || (samplesAreColours && samplesAreChannels);
    dataset.invertedGrey = format.photometric == PHOTOMETRIC_MINISWHITE;
    dataset.encoding.premultiplied = dataset.isColour && format.extraSample == EXTRASAMPLE_ASSOCALPHA;
}

}  // namespace

ChunkedArray PageStack::array(bool keepsIndices) const {
    if (std::ranges::any_of(pages,
                            [this](const TiffPage& page) { return page.format != pages.front().format; }))
        throw BadData("the pages of its stack differ in size, type or storage.");
    const auto reader = std::make_shared<const PageReader>(*this, keepsIndices);
    const PageFormat& format = reader->format;
    ChunkedArray array{.shape = shape,
                       .chunk = Shape(shape.size(), 1),
                       .type = reader->expands ? ScalarType::UInt8 : typeOfPage(format)};
    array.shape.insert(array.shape.end(), {format.height, format.width});
    array.chunk.insert(array.chunk.end(), {reader->chunkHeight(), reader->chunkWidth()});
    if (const std::int64_t samples = reader->expands ? 3 : format.samples; samples > 1) {
        array.shape.push_back(samples);
        array.chunk.push_back(format.planar ? 1 : samples);
    }
    array.open = [reader] { return std::bind_front(&PageReader::read, reader); };
    return array;
}

Dataset datasetOfStack(PageStack stack, bool named, bool keepsIndices, const OpenOptions& options) {
    for (std::size_t axis = stack.shape.size(); axis-- > 0;) {
        if (stack.shape[axis] != 1) continue;
        stack.shape.erase(stack.shape.begin() + static_cast<std::ptrdiff_t>(axis));
        stack.letters.erase(axis, 1);
    }
    const ChunkedArray array = stack.array(keepsIndices);
    const bool hasSamples = array.shape.size() > stack.shape.size() + 2;
    if (hasSamples && stack.pageLetters.ends_with('c')) std::ranges::replace(stack.letters, 'c', 'b');
    AxisChoice axes(array.shape, stack.letters + stack.pageLetters.substr(0, hasSamples ? 3 : 2),
                    options.axes);
    axes.fromFile = axes.fromFile && named;
    std::vector<Dataset> levels{axes.of(array)};
    const auto hasNextLevel = [&](const TiffPage& page) { return page.smaller.size() >= levels.size(); };
    failureOf([&] {
        while (std::ranges::all_of(stack.pages, hasNextLevel)) {
            PageStack smaller{.shape = stack.shape, .unwritten = stack.unwritten};
            for (const TiffPage& page : stack.pages) smaller.pages.push_back(page.smaller[levels.size() - 1]);
            const Dataset level = axes.of(smaller.array(keepsIndices));
            pyramidOf({levels.back(), level});
            levels.push_back(level);
        }
    });
    Dataset dataset = levels.size() > 1 ? pyramidOf(levels) : levels.front();
    describeColours(dataset, stack, keepsIndices);
    return dataset;
}

}  // namespace texelscope
