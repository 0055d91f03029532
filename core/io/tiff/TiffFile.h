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
};

/// Throws Truncated if any of them reaches beyond the file.
std::vector<TiffPage> pagesOf(const TiffHandle& tiff);

/// Pages that are alike, in C order over some leading axes, as an array of those, y, x and any samples.
struct PageStack {
    /// With `keepsIndices`, a palette is a way of showing the values, and not the values.
    ChunkedArray array(bool keepsIndices) const;

    std::vector<TiffPage> pages;
    Shape shape;
    std::string letters;
};

/// A stack as a dataset. Unless it is `named`, its letters are a guess.
Dataset datasetOfStack(PageStack stack, bool named, bool keepsIndices, const OpenOptions& options);

}  // namespace texelscope
