#include "core/io/formats/tiff/TiffFile.h"

#include <fmt/format.h>

#include <cstdarg>

#include "core/io/store/Output.h"

namespace texelscope {
namespace {

int keepTiffError(TIFF* /*tiff*/, void* text, const char* /*module*/, const char* format, va_list arguments) {
    std::array<char, 300> line{};
    std::vsnprintf(line.data(), line.size(), format, arguments);
    *static_cast<std::string*>(text) = line.data();
    return 1;
}

PageFormat formatOfPage(const TiffHandle& tiff) {
    PageFormat format{.width = tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                      .height = tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                      .samples = tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1),
                      .bits = tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1),
                      .sampleFormat = tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT),
                      .photometric = tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK),
                      .tileWidth = tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH),
                      .tileHeight = tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH)};
    format.planar =
        format.samples > 1 && tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    if (format.tileWidth == 0)
        format.stripRows = std::min<std::int64_t>(tiff.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP, UINT32_MAX),
                                                  format.height);
    std::uint16_t extras = 0;
    const std::uint16_t* kinds = nullptr;
    if (TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extras, &kinds) != 0 && extras > 0)
        format.extraSample = *kinds;
    const auto compression = tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if (format.photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG)
        format.photometric = PHOTOMETRIC_RGB;
    if (TIFFIsCODECConfigured(compression) == 0)
        throw BadData(fmt::format(
            "its compression, number {}, is not supported. Export it with LZW or Deflate.", compression));
    if (tiff.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH, 1) > 1)
        throw BadData(
            "its pages are volumes in SGI's manner, which is not supported. Export a page for each slice.");
    return format;
}

TiffPage currentPage(const TiffHandle& tiff, bool sparse) {
    TiffPage page{
        tiff.file(),
        formatOfPage(tiff),
        TIFFCurrentDirOffset(tiff),
        0,
        TIFFIsBigEndian(tiff) != 0,
        (tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0};
    const PageFormat& format = page.format;
    if (const char* const description = tiff.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
        *description == '{')
        page.note = description;
    const auto first = static_cast<std::int64_t>(TIFFGetStrileOffset(tiff, 0));
    bool inOneRun = format.tileWidth == 0 &&
                    tiff.field<std::uint16_t>(TIFFTAG_FILLORDER) != FILLORDER_LSB2MSB &&
                    tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE) == COMPRESSION_NONE;
    std::int64_t end = first;
    for (std::uint32_t piece = 0;
         piece < (format.tileWidth > 0 ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff)); ++piece) {
        const auto offset = static_cast<std::int64_t>(TIFFGetStrileOffset(tiff, piece));
        const auto bytes = static_cast<std::int64_t>(TIFFGetStrileByteCount(tiff, piece) & INT64_MAX);
        page.file->require(offset, bytes, "a page's texels");
        if (bytes == 0 && format.tileWidth == 0 && !sparse)
            throw Damaged("the file is truncated: a page has no texels. Copy or export it again.");
        inOneRun = inOneRun && bytes > 0 && offset == std::exchange(end, offset + bytes);
    }
    if (!inOneRun || format.bits % 8 != 0 || format.photometric == PHOTOMETRIC_YCBCR) return page;
    page.file->require(first, productOf({format.width, format.height, format.samples, format.bits / 8}),
                       "a page's texels");
    page.run = first;
    return page;
}

/// Throws if a page's link to the next is cut off. libtiff takes such a page for the last one.
void requireLinkAfter(const TiffHandle& tiff) {
    const bool big = TIFFIsBigTIFF(tiff) != 0;
    const auto start = static_cast<std::int64_t>(TIFFCurrentDirOffset(tiff));
    std::string count = tiff.file()->text(start, big ? 8 : 2);
    if (TIFFIsBigEndian(tiff) == 0) std::ranges::reverse(count);
    const std::int64_t entries =
        (256 * static_cast<std::uint8_t>(count[count.size() - 2])) + static_cast<std::uint8_t>(count.back());
    tiff.file()->require(start, big ? 16 + (20 * entries) : 6 + (12 * entries), "a page's directory");
}

bool isNextLevel(const TiffPage& page, const TiffPage& whole) {
    const PageFormat& own = page.format;
    const PageFormat& last = (whole.smaller.empty() ? whole : whole.smaller.back()).format;
    const auto hasShapeOf = [&](const PageFormat& other) {
        const double aspect = static_cast<double>(other.height) / static_cast<double>(other.width);
        return std::abs((aspect * static_cast<double>(own.width)) - static_cast<double>(own.height)) <
               2 + aspect;
    };
    const bool keepsShape = hasShapeOf(last) || hasShapeOf(whole.format);
    const bool keepsASide = own.width == last.width || own.height == last.height;
    return own.width <= last.width && own.height <= last.height &&
           own.width + own.height < last.width + last.height && (keepsShape || keepsASide) &&
           own.photometric != PHOTOMETRIC_MASK && own.samples == last.samples && own.bits == last.bits &&
           own.sampleFormat == last.sampleFormat;
}

/// The sub-pages (SubIFDs) of the current page. They are listed in its tag, or each links to the next.
std::vector<TiffPage> pagesBelow(const TiffHandle& tiff, bool sparse) {
    constexpr std::size_t most = 24;
    std::uint16_t count = 0;
    const std::uint64_t* offsets = nullptr;
    std::vector<TiffPage> pages;
    if (TIFFGetField(tiff, TIFFTAG_SUBIFD, &count, &offsets) == 0) return pages;
    for (const std::uint64_t offset : std::span(offsets, std::min<std::size_t>(count, most))) {
        if (offset == 0) continue;  // A level that was announced and never written.
        const TiffHandle below(tiff.file());
        below.turnTo(offset);
        pages.push_back(currentPage(below, sparse));
        while (count == 1 && pages.size() < most && TIFFLastDirectory(below) == 0) {
            below.require(TIFFReadDirectory(below) != 0);
            pages.push_back(currentPage(below, sparse));
        }
    }
    return pages;
}

/// Adds a page's sub-pages. OME-TIFF stores a page's levels as sub-pages, and TIFF/EP stores the picture
/// itself as a sub-page of its thumbnail.
void addPagesBelow(TiffPage& whole, const TiffHandle& tiff, bool sparse) {
    std::vector<TiffPage> pages = pagesBelow(tiff, sparse);
    std::ranges::stable_sort(pages, std::greater(),
                             [](const TiffPage& page) { return page.format.width + page.format.height; });
    for (TiffPage& page : pages) {
        if (whole.isReduced && !page.isReduced)
            whole = std::move(page);
        else if (isNextLevel(page, whole))
            whole.smaller.push_back(std::move(page));
    }
}

}  // namespace

void TiffHandle::open(const std::function<TIFF*(TIFFOpenOptions*)>& with) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keepTiffError, &m_error);
    TIFFOpenOptionsSetWarningHandlerExtR(
        options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
    m_tiff = with(options.get());
    require(m_tiff != nullptr);
}

TiffHandle::TiffHandle(SharedFile file) : m_file(std::move(file)) {
    const TIFFReadWriteProc read = [](thandle_t handle, void* out, tmsize_t size) -> tmsize_t {
        auto& self = *static_cast<TiffHandle*>(handle);
        size = self.m_position < 0 ? 0
                                   : std::clamp<std::int64_t>(self.m_file->size() - self.m_position, 0, size);
        const std::int64_t offset = std::exchange(self.m_position, self.m_position + size);
        return failureOf([&] {
            self.m_file->read(offset, {static_cast<std::byte*>(out), static_cast<std::size_t>(size)});
        })
                   ? -1
                   : size;
    };
    const TIFFSeekProc seek = [](thandle_t handle, toff_t offset, int whence) {
        auto& self = *static_cast<TiffHandle*>(handle);
        offset += std::array<std::int64_t, 3>{0, self.m_position, self.m_file->size()}.at(whence);
        self.m_position = static_cast<std::int64_t>(offset);
        return offset;
    };
    const TIFFSizeProc size = [](thandle_t handle) -> toff_t {
        return static_cast<TiffHandle*>(handle)->m_file->size();
    };
    open([&](TIFFOpenOptions* options) {
        return TIFFClientOpenExt(
            "TIFF", "rm", this, read, read, seek, [](thandle_t) { return 0; }, size, nullptr, nullptr,
            options);
    });
}

TiffHandle::TiffHandle(const std::filesystem::path& path, bool big) {
    open([&](TIFFOpenOptions* options) { return TIFFOpenExt(path.c_str(), big ? "w8" : "w", options); });
}

TiffHandle::~TiffHandle() {
    TIFFClose(m_tiff);
}

void TiffHandle::require(bool succeeded) const {
    if (succeeded) return;
    if (m_file) m_file->requireUnchanged();
    if (m_file)
        throw Damaged(
            fmt::format("the file is truncated or damaged ({}). Copy or export it again.", m_error));
    failToWrite();
}

void TiffHandle::turnTo(std::uint64_t directory) const {
    if (TIFFCurrentDirOffset(m_tiff) != directory) require(TIFFSetSubDirectory(m_tiff, directory) != 0);
    if (field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG &&
        field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR)
        TIFFSetField(m_tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
}

std::vector<TiffPage> pagesOf(const TiffHandle& tiff, bool sparse) {
    std::vector<TiffPage> pages;
    for (std::size_t whole = 0;; tiff.require(TIFFReadDirectory(tiff) != 0)) {
        TiffPage& page = pages.emplace_back(currentPage(tiff, sparse));
        addPagesBelow(page, tiff, sparse);
        // GDAL and libvips put the levels after their page. A thumbnail has no tiles.
        if (!page.isReduced)
            whole = pages.size() - 1;
        else if (page.format.tileWidth > 0 && isNextLevel(page, pages[whole]))
            pages[whole].smaller.push_back(page);
        if (TIFFLastDirectory(tiff) != 0) break;
    }
    requireLinkAfter(tiff);
    return pages;
}

void requirePlanes(std::vector<TiffPage>& pages, std::int64_t planes) {
    if (std::ssize(pages) < planes)
        throw Damaged(
            fmt::format("the file is truncated: it holds {} of its {} planes. Copy or export it again.",
                        pages.size(), planes));
    pages.resize(planes);
}

void appendPlanesInPlace(std::vector<TiffPage>& pages, std::int64_t planes) {
    TiffPage plane = pages.front();
    if (pages.size() == 1 && planes > 1 && plane.run > 0) {
        const PageFormat& format = plane.format;
        const std::int64_t bytes = productOf({format.width, format.height, format.samples, format.bits / 8});
        plane.file->require(plane.run, checkedProduct(bytes, planes), "the texels");
        plane.note.clear();
        plane.smaller.clear();
        while (std::ssize(pages) < planes) {
            plane.run += bytes;
            pages.push_back(plane);
        }
    }
    requirePlanes(pages, planes);
}

}  // namespace texelscope
