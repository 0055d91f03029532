#pragma once

#include <tiffio.h>

#include "core/io/Format.h"
#include "core/io/arrays/ChunkedArray.h"

namespace texelscope {

/// One of libtiff's handles, for one thread at a time. Its errors become BadData.
class TiffHandle {
public:
    /// Opens a file for reading.
    explicit TiffHandle(SharedFile file);
    /// Creates a new file for writing.
    TiffHandle(const std::filesystem::path& path, bool big);
    TiffHandle(const TiffHandle&) = delete;
    TiffHandle& operator=(const TiffHandle&) = delete;
    ~TiffHandle();

    operator TIFF*() const { return m_tiff; }

    const SharedFile& file() const { return m_file; }
    void require(bool succeeded) const;
    /// Makes the directory at an offset the current one.
    void turnTo(std::uint64_t directory) const;

    template <class T>
    T field(std::uint32_t tag, T otherwise = {}) const {
        TIFFGetField(m_tiff, tag, &otherwise);
        return otherwise;
    }

private:
    void open(const std::function<TIFF*(TIFFOpenOptions*)>& with);

    SharedFile m_file;
    std::int64_t m_position = 0;
    std::string m_error;
    TIFF* m_tiff = nullptr;
};

/// How a page holds its texels. Pages that are alike in this can be the planes of one array.
struct PageFormat {
    std::int64_t width = 0;
    std::int64_t height = 0;
    std::int64_t samples = 1;
    std::int64_t bits = 8;
    std::uint16_t sampleFormat = SAMPLEFORMAT_UINT;
    std::uint16_t photometric = PHOTOMETRIC_MINISBLACK;
    bool planar = false;
    /// The width and height of a tile. Both are 0 for a page in strips.
    std::int64_t tileWidth = 0;
    std::int64_t tileHeight = 0;
    std::int64_t stripRows = 0;
    /// What the first sample after the colours is, as the ExtraSamples tag says.
    std::optional<std::uint16_t> extraSample;

    bool operator==(const PageFormat&) const = default;
};

struct TiffPage {
    SharedFile file;
    PageFormat format;
    std::uint64_t directory = 0;
    /// The offset of the page's texels if they lie in one uncompressed run, and otherwise 0.
    std::int64_t run = 0;
    bool bigEndian = false;
    /// Whether the page is a thumbnail, or a smaller copy of another page.
    bool isReduced = false;
    /// The other levels of the page's pyramid.
    std::vector<TiffPage> smaller;
    /// The page's description if that is JSON, as tifffile writes on the first page of each array.
    std::string note;
};

/// Lists a file's pages. Throws Truncated if any page reaches beyond the file, or lacks a strip unless
/// `sparse` is set.
std::vector<TiffPage> pagesOf(const TiffHandle& tiff, bool sparse = false);

/// Keeps the first `planes` pages. Throws BadData if there are fewer.
void requirePlanes(std::vector<TiffPage>& pages, std::int64_t planes);
/// Brings `pages` to the given number of planes, like `requirePlanes`. The stack may have only one directory,
/// with the other planes straight after its texels.
void appendPlanesInPlace(std::vector<TiffPage>& pages, std::int64_t planes);

/// An array made of pages that are alike. Its axes are some leading axes, over which the pages go in C order,
/// and then y, x and any samples.
struct PageStack {
    /// The stack as a chunked array. With `keepsIndices`, the values are a palette's indices, and not its
    /// colours.
    ChunkedArray array(bool keepsIndices) const;

    std::vector<TiffPage> pages;
    Shape shape;
    std::string letters;
    /// What a page's rows, columns and samples stand for.
    std::string pageLetters = "yxc";
    /// The number in the tiles and strips that a sparse file leaves out.
    double unwritten = 0;
};

/// Makes a dataset of a stack. Unless `named` is set, the stack's axis letters are a guess.
Dataset datasetOfStack(PageStack stack, bool named, bool keepsIndices, const OpenOptions& options);

}  // namespace texelscope
