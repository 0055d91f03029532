#pragma once

#include <dcmtk/dcmdata/dcfilefo.h>

#include "core/base/Errors.h"
#include "core/io/formats/dicom/DicomCodecs.h"
#include "core/io/formats/dicom/DicomLookup.h"
#include "core/io/formats/dicom/DicomSlice.h"

namespace texelscope {

/// A parsed file, for one thread at a time. Its texels stay on disk until they are asked for. Failures are
/// BadData.
class DicomFile {
public:
    /// Parses a file. Of a damaged file, enough is kept to name its series if possible, and the other members
    /// then fail.
    explicit DicomFile(const std::filesystem::path& path);

    const std::filesystem::path& path() const { return m_path; }
    /// The file's series, or empty if the file names none or is damaged before that element.
    std::string series();
    std::string seriesName();
    /// The file's slices. A file that is not a picture, such as a report or an index, has none.
    DicomStack slices(bool unpacksMosaics);
    std::vector<MetadataEntry> metadata();
    DicomPixels pixels();
    /// Reads one frame into `out`. Fails unless the file's pixels still match `expected`.
    void readFrame(int frame, const DicomPixels& expected, WritableBytes out);

private:
    DcmDataset& elements() { return *m_file.getDataset(); }
    void requireWhole() const;
    std::string syntax();
    int frameCount();
    /// The pixel data element, or null for a file that has no texels.
    DcmElement* texels();
    /// The file's lookup tables, or null if its stored numbers are not indices into a table.
    const DicomLookup* lookup();

    std::filesystem::path m_path;
    DcmFileFormat m_file;
    std::string m_damage;
    std::optional<DicomLookup> m_lookup;
    std::optional<DicomFragments> m_fragments;
};

}  // namespace texelscope
