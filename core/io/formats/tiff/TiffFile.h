#pragma once

#include <tiffio.h>

#include "core/io/Format.h"
#include "core/io/arrays/ChunkedArray.h"

namespace texelscope {

/// One of libtiff's handles, for one thread at a time. Its errors become BadData.
class TiffHandle {
public:
    /// For reading.
    explicit TiffHandle(SharedFile file);
    /// For writing a new file.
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
    /// Both are 0 for a page in strips.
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
    /// Where its texels are, if they lie in one uncompressed run. Otherwise 0.
    std::int64_t run = 0;
    bool bigEndian = false;
    /// A thumbnail, or a smaller copy of another page.
    bool isReduced = false;
    /// The other levels of its pyramid.
    std::vector<TiffPage> smaller;
    /// The page's description if that is JSON, as tifffile writes on the first page of each array.
    std::string note;
};

/// Throws Truncated if any of them reaches beyond the file, or lacks a strip and is not `sparse`.
std::vector<TiffPage> pagesOf(const TiffHandle& tiff, bool sparse = false);

/// Keeps so many pages. Throws BadData if there are fewer.
void requirePlanes(std::vector<TiffPage>& pages, std::int64_t planes);
/// As `requirePlanes`, for a stack that may have one directory, with the other planes straight after its
/// texels.
void appendPlanesInPlace(std::vector<TiffPage>& pages, std::int64_t planes);

/// Pages that are alike, in C order over some leading axes, as an array of those, y, x and any samples.
struct PageStack {
    /// With `keepsIndices`, a palette is a way of showing the values, and not the values.
    ChunkedArray array(bool keepsIndices) const;

    std::vector<TiffPage> pages;
    Shape shape;
    std::string letters;
    /// What a page's rows, columns and samples stand for.
    std::string pageLetters = "yxc";
    /// The number in the tiles and strips that a sparse file leaves out.
    double unwritten = 0;
};

/// A stack as a dataset. Unless it is `named`, its letters are a guess.
Dataset datasetOfStack(PageStack stack, bool named, bool keepsIndices, const OpenOptions& options);

}  // namespace texelscope
