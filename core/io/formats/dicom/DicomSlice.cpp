#include <dcmtk/dcmdata/dcmetinf.h>
#include <dcmtk/dcmdata/dcuid.h>
#include <fmt/format.h>

#include <map>

#include "core/io/formats/dicom/DicomFile.h"
#include "core/io/formats/dicom/DicomFrames.h"
#include "core/io/store/File.h"

namespace texelscope {
namespace {

std::string valueUnitOf(const FrameTags& tags) {
    DcmItem& file = tags.file();
    const std::string modality = dicomText(file, DCM_Modality);
    if (modality == "RTDOSE") return dicomText(file, DCM_DoseUnits) == "GY" ? "Gy" : "";
    if (modality == "PT") return dicomText(file, DCM_Units) == "BQML" ? "Bq/ml" : "";
    if (modality != "CT") return "";
    // Spectral scanners also make maps of other quantities. US stands for unspecified.
    const std::string type = tags.text(DCM_PixelValueTransformationSequence, DCM_RescaleType);
    if (type.empty()) return "HU";
    return type == "US" ? "" : type;
}

void scaleFrame(DicomSlice& slice, const FrameTags& tags) {
    DcmItem& file = tags.file();
    const std::optional<double> centre = tags.number(DCM_FrameVOILUTSequence, DCM_WindowCenter);
    if (const double width = tags.number(DCM_FrameVOILUTSequence, DCM_WindowWidth).value_or(0);
        centre && width > 0)
        slice.window = {*centre - (width / 2), *centre + (width / 2)};
    slice.valueUnit = valueUnitOf(tags);
    const double slope = tags.number(DCM_PixelValueTransformationSequence, DCM_RescaleSlope)
                             .value_or(dicomNumber(file, DCM_DoseGridScaling).value_or(1));
    slice.rescale = {slope == 0 ? 1 : slope,
                     tags.number(DCM_PixelValueTransformationSequence, DCM_RescaleIntercept).value_or(0)};
    // A parametric map has no rescale of its own, and gives its values by a mapping (PS3.3 A.75).
    if (!slice.rescale.isIdentity() || dicomText(file, DCM_SOPClassUID) != UID_ParametricMapStorage) return;
    DcmItem& mapping = tags.holderOf(DCM_RealWorldValueMappingSequence, DCM_RealWorldValueSlope);
    slice.rescale = {dicomNumber(mapping, DCM_RealWorldValueSlope).value_or(1),
                     dicomNumber(mapping, DCM_RealWorldValueIntercept).value_or(0)};
    if (!slice.rescale.isIdentity()) slice.window.reset();
    DcmItem* const unit = firstDicomItem(&mapping, DCM_MeasurementUnitsCodeSequence);
    slice.valueUnit =
        unit == nullptr || dicomText(*unit, DCM_CodeValue) == "1" ? "" : dicomText(*unit, DCM_CodeValue);
}

/// What all frames of a segmentation share. Returns nothing for any other file.
std::optional<DicomSegment> segmentationOf(DcmItem& file, const DicomPixels& pixels) {
    const std::string type = dicomText(file, DCM_SegmentationType);
    const bool isBinary = type == "BINARY" || (pixels.isOneBit && dicomText(file, DCM_Modality) == "SEG");
    if (!isBinary && type != "FRACTIONAL" && type != "LABELMAP") return std::nullopt;
    DicomSegment segment;
    if (!isBinary)
        segment.type = type == "LABELMAP" ? DicomSegment::Type::LabelMap : DicomSegment::Type::Fractional;
    if (pixels.shape.channels != 1 || (isBinary && pixels.shape.type != ScalarType::UInt8))
        throw BadData(
            "the file is damaged: its texels are not those of a segmentation. Copy or export it again.");
    if (const std::string overlap = dicomText(file, DCM_SegmentsOverlap); overlap == "YES" || overlap == "NO")
        segment.overlaps = overlap == "YES";
    if (DcmItem* const scan = firstDicomItem(&file, DCM_ReferencedSeriesSequence))
        segment.scan = dicomText(*scan, DCM_SeriesInstanceUID);
    return segment;
}

/// The frame of the scan that a segmentation's frame was drawn on, counted from 0.
std::optional<double> segmentedFrameOf(const FrameTags& tags) {
    DcmItem* const source =
        firstDicomItem(firstDicomItem(tags.own(), DCM_DerivationImageSequence), DCM_SourceImageSequence);
    const std::optional<double> number =
        source != nullptr ? dicomNumber(*source, DCM_ReferencedFrameNumber) : std::nullopt;
    return number ? std::optional(*number - 1) : std::nullopt;
}

void nameSegments(DicomStack& slices, const std::vector<FrameTags>& tags) {
    DcmItem& file = tags.front().file();
    std::map<int, std::string> labels;
    for (DcmItem* segment : dicomItems(file, DCM_SegmentSequence))
        labels[dicomCount(*segment, DCM_SegmentNumber, 1)] = dicomText(*segment, DCM_SegmentLabel);
    const double fullest = std::max(dicomCount(file, DCM_MaximumFractionalValue, UINT8_MAX), 1);
    const std::size_t framesEach =
        std::max<std::size_t>(slices.size() / std::max<std::size_t>(labels.size(), 1), 1);
    std::map<int, double> turns;
    for (DicomSlice& slice : slices) {
        DicomSegment& segment = *slice.segment;
        const FrameTags& own = tags[slice.frame];
        // Frames that do not name their segments have all of the first, then all of the second, and so on.
        if (segment.type != DicomSegment::Type::LabelMap)
            segment.number =
                dicomCount(own.holderOf(DCM_SegmentIdentificationSequence, DCM_ReferencedSegmentNumber),
                           DCM_ReferencedSegmentNumber,
                           labels.size() > 1 ? static_cast<int>(slice.frame / framesEach) + 1 : 1);
        segment.label = labels[segment.number];
        slice.rescale = {segment.type == DicomSegment::Type::Fractional ? 1 / fullest : 1};
        if (!slice.position && !slice.tile)
            slice.rank = segmentedFrameOf(own).value_or(turns[segment.number]++);
    }
}

}  // namespace

double DicomSlice::tolerance() const {
    double finest = std::min(spacing.x, spacing.y);
    for (const double other : {spacing.z, thickness})
        if (other > 0) finest = std::min(finest, other);
    if (!position) return 1e-6;
    return finest > 0 ? finest / 50 : 0.005;
}

DicomStack DicomFile::slices(bool unpacksMosaics) {
    requireWhole();
    DcmDataset& file = elements();
    const std::string storageClass = dicomText(*m_file.getMetaInfo(), DCM_MediaStorageSOPClassUID);
    if (texels() == nullptr && !file.tagExists(DCM_BitsAllocated) &&
        !dcmIsImageStorageSOPClassUID(storageClass.c_str()) && file.card() > 0)
        return {};
    DicomSlice common{
        .path = m_path, .stamp = FileStamp::of(m_path), .framesInFile = frameCount(), .pixels = pixels()};
    common.size = common.pixels.shape.size;
    common.seriesName = seriesName();
    common.series = dicomText(file, DCM_SeriesInstanceUID);
    common.instance = dicomText(file, DCM_SOPInstanceUID);
    common.frameOfReference = dicomText(file, DCM_FrameOfReferenceUID);
    common.segment = segmentationOf(file, common.pixels);
    File(m_path).require(0, common.framesInFile, "its frames");

    DicomStack all(common.framesInFile, common);
    std::vector<DcmItem*> groups = dicomItems(file, DCM_PerFrameFunctionalGroupsSequence);
    groups.resize(all.size());
    std::vector<FrameTags> tags;
    tags.reserve(all.size());
    for (int frame = 0; DicomSlice & slice : all) {
        scaleFrame(slice, tags.emplace_back(file, groups[frame]));
        if (lookup() != nullptr) slice.rescale = {};
        slice.frame = frame++;
    }
    orderFrames(all, tags);
    placeFrames(all, tags);
    if (common.segment) nameSegments(all, tags);
    return unpacksMosaics && all.size() == 1 && !common.segment && !all.front().tile
               ? slicesOfMosaic(all.front(), file)
               : all;
}

}  // namespace texelscope
