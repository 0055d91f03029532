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
    /// Keeps what it can of a damaged file, so that its series can be named. Other members then fail.
    explicit DicomFile(const std::filesystem::path& path);

    const std::filesystem::path& path() const { return m_path; }
    /// Empty if the file names none, or is damaged before it does.
    std::string series();
    std::string seriesName();
    /// None for a file that is no picture, such as a report or an index.
    DicomStack slices(bool unpacksMosaics);
    std::vector<MetadataEntry> metadata();
    DicomPixels pixels();
    /// Fails unless the file still has the pixels that are expected.
    void readFrame(int frame, const DicomPixels& expected, WritableBytes out);

private:
    DcmDataset& elements() { return *m_file.getDataset(); }
    void requireWhole() const;
    std::string syntax();
    int frameCount();
    /// Null for a file that has no texels.
    DcmElement* texels();
    /// Null for a file whose stored numbers are not indices into a table.
    const DicomLookup* lookup();

    std::filesystem::path m_path;
    DcmFileFormat m_file;
    std::string m_damage;
    std::optional<DicomLookup> m_lookup;
    std::optional<DicomFragments> m_fragments;
};

}  // namespace texelscope
