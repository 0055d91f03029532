#pragma once

#include "core/data/Layout.h"
#include "core/io/store/File.h"

#include <map>

// A CZI file is a series of segments. Its directory lists the subblocks, each of which is a rectangle of
// pixels at one place along every dimension.

namespace texelscope {

/// How a subblock stores each pixel.
struct CziPixels {
    /// Throws BadData for an unknown type.
    static CziPixels of(std::int32_t code);

    ScalarType type = ScalarType::UInt8;
    /// A letter for each sample of a pixel, once colours are in the order of red, green and blue.
    std::string_view samples;

    bool operator==(const CziPixels&) const = default;
};

struct CziSubblock {
    struct Extent {
        std::int64_t start = 0;
        /// The length in pixels of the full resolution, and in the subblock's own.
        std::int64_t size = 1;
        std::int64_t stored = 1;
    };

    /// The extent along the dimension with this letter, which is one step at 0 if the subblock does not have
    /// it.
    Extent along(char dimension) const;

    SharedFile file;
    std::int64_t position = 0;
    CziPixels pixels;
    std::int32_t compression = 0;
    /// In the order of storage, fastest first.
    std::vector<std::pair<char, Extent>> dimensions;
};

/// A range of a file's bytes.
struct CziBytes {
    std::int64_t offset = 0;
    std::int64_t size = 0;
};

/// Finds a subblock's stored pixels, which follow its own metadata.
CziBytes dataOf(const CziSubblock& subblock);

class CziFile {
public:
    explicit CziFile(SharedFile file);

    std::vector<CziSubblock> subblocks() const;
    /// The XML that describes the image, or an empty string.
    std::string metadata() const;
    /// The time in seconds at which each frame was taken, if the file has that attachment.
    std::vector<double> timeStamps() const;

private:
    /// A large acquisition goes on in files such as "name(1).czi".
    SharedFile partNumbered(std::int32_t part) const;

    SharedFile m_file;
    mutable std::map<std::int32_t, SharedFile> m_parts;
};

}  // namespace texelscope
