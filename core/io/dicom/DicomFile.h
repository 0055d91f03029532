#pragma once

#include <dcmtk/dcmdata/dcfilefo.h>

#include "core/io/FileStamp.h"
#include "core/io/Format.h"

namespace texelscope {

/// How the frames of a file hold their texels.
struct DicomPixels {
    /// As they are given: in colour if the file has a palette.
    ImageShape shape;
    std::string photometric;

    bool operator==(const DicomPixels&) const = default;
};

/// One frame of one file, with all that decides its place in a series.
struct DicomSlice {
    std::filesystem::path path;
    FileStamp stamp;
    int frame = 0;
    int framesInFile = 1;
    DicomPixels pixels;
    Rescale rescale;
    std::optional<ValueRange> window;

    std::string series;
    /// For people, such as "MR 3 T1 axial".
    std::string seriesName;
    std::string instance;
    /// Slices that differ in this are of different kinds, such as two echoes, or magnitude and phase.
    std::string kind;
    double echoTime = 0;

    std::optional<Real3> position;
    /// Along a row, and down a column.
    std::optional<std::array<Real3, 2>> directions;
    /// 0 where the file does not say.
    Real3 spacing;

    /// The time point and the acquisition that it says it belongs to.
    std::pair<double, double> timePoint;
    /// In seconds, from any start.
    std::optional<double> time;
    double number = 0;
    /// Its file's frames are a film, and not a volume.
    bool isFilm = false;
};

/// A parsed file, for one thread at a time. Its texels stay on disk until they are asked for. Failures are
/// BadData.
class DicomFile {
public:
    explicit DicomFile(const std::filesystem::path& path);

    const std::filesystem::path& path() const { return m_path; }
    /// None for a file that is no picture, such as a report or an index.
    std::vector<DicomSlice> slices();
    std::vector<MetadataEntry> metadata();
    DicomPixels pixels();
    void readFrame(int frame, WritableBytes out);

private:
    std::filesystem::path m_path;
    DcmFileFormat m_file;
};

/// One of an element's values in an item. Nothing if it is absent or empty.
std::optional<double> dicomNumber(DcmItem& item, const DcmTagKey& tag, int index = 0);
std::string dicomText(DcmItem& item, const DcmTagKey& tag);

}  // namespace texelscope
