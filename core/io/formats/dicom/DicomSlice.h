#pragma once

#include <chrono>

#include "core/data/Dataset.h"
#include "core/io/store/FileStamp.h"

namespace texelscope {

/// How the frames of a file hold their texels.
struct DicomPixels {
    /// The shape of a decoded frame: after any palette or modality table, and with a byte for each one-bit
    /// sample.
    ImageShape shape;
    bool isInverted = false;
    bool isOneBit = false;

    bool operator==(const DicomPixels&) const = default;
};

/// What a frame of a segmentation marks (PS3.3 C.8.20).
struct DicomSegment {
    enum class Type : std::uint8_t { Binary, Fractional, LabelMap };

    Type type = Type::Binary;
    int number = 1;
    std::string label;
    /// Whether the file's segments overlap, if it says.
    std::optional<bool> overlaps;
    /// The series that was segmented, if the file says.
    std::string scan;
};

/// A frame that is one tile of a larger picture, such as a microscope's slide.
struct DicomTile {
    std::int64_t column = 0;
    std::int64_t row = 0;
    /// Whether the file promises every tile of the picture.
    bool isOfFullGrid = false;
};

/// The keys that sort the slices at one position. Earlier members take precedence.
struct DicomOrder {
    /// The DimensionIndexValues that are not about the position.
    std::vector<double> dimensions;
    double timePoint = 0;
    /// The time of acquisition, from an arbitrary epoch.
    std::optional<std::chrono::microseconds> acquired;
    /// The delay in seconds after a heartbeat, or after the start of a cine loop.
    std::optional<double> delay;
    double acquisition = 0;
    /// The manufacturer's own numbers for the volume.
    std::vector<double> volume;
    double instance = 0;

    auto operator<=>(const DicomOrder&) const = default;
};

/// One frame of one file, or one slice of a mosaic, with all that decides its place in a series.
struct DicomSlice {
    Real3 normal() const {
        return directions ? directions->front().cross(directions->back()) : Real3{0, 0, 1};
    }
    /// The slice's position along the normal of `first`, or its rank if it has no position.
    double depthFrom(const DicomSlice& first) const {
        return position ? position->dot(first.normal()) : rank.value_or(0);
    }
    /// The distance in millimetres below which two positions count as equal.
    double tolerance() const;

    std::filesystem::path path;
    FileStamp stamp;
    int frame = 0;
    int framesInFile = 1;
    DicomPixels pixels;
    /// The size of the slice, which is the frame's size unless the frame is a mosaic or a tile.
    Index3 size;
    /// Where the slice begins in a mosaic.
    Index3 corner;
    std::optional<DicomTile> tile;
    Rescale rescale;
    std::string valueUnit;
    std::optional<ValueRange> window;
    std::optional<DicomSegment> segment;

    std::string series;
    /// The series' name for display, such as "MR 3 T1 axial".
    std::string seriesName;
    std::string instance;
    std::string frameOfReference;
    /// The kind of picture. Slices of different kinds, such as two echoes, or magnitude and phase, are never
    /// one volume.
    std::string kind;
    /// The image type. Slices of different types are still one volume unless they share a position.
    std::string imageType;
    double echoTime = 0;

    std::optional<Real3> position;
    /// The place in the stack of a slice with no position, if the file gives one.
    std::optional<double> rank;
    /// The directions along a row and down a column.
    std::optional<std::array<Real3, 2>> directions;
    /// The spacing along each axis, or 0 where the file gives none.
    Real3 spacing;
    double thickness = 0;
    /// A texel's height over its width, for a file that gives no spacing.
    double aspect = 1;

    DicomOrder order;
    /// Whether the file's frames are a cine loop, and not a volume.
    bool isFilm = false;
    std::optional<Warning> warning;
};

using DicomStack = std::vector<DicomSlice>;

}  // namespace texelscope
