#include "core/io/dicom/DicomFile.h"

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcistrmf.h>
#include <dcmtk/dcmdata/dcmetinf.h>
#include <dcmtk/dcmdata/dcrledrg.h>
#include <dcmtk/dcmdata/dcuid.h>
#include <dcmtk/dcmjpeg/djdecode.h>
#include <dcmtk/dcmjpls/djdecode.h>
#include <fmt/format.h>

#include <cmath>
#include <mutex>

#include "core/data/Text.h"

namespace texelscope {
namespace {

void startDcmtk() {
    static std::once_flag once;
    std::call_once(once, [] {
        OFLog::getLogger("dcmtk").setLogLevel(OFLogger::OFF_LOG_LEVEL);
        DcmRLEDecoderRegistration::registerCodecs();
        DJDecoderRegistration::registerCodecs(EDC_photometricInterpretation, EUC_never, EPC_colorByPixel);
        DJLSDecoderRegistration::registerCodecs(EJLSUC_never, EJLSPC_colorByPixel);
    });
}

/// DCMTK recurses into sequences without a limit, and tells nobody how deep it is. The stack does.
class ShallowStream final : public DcmInputFileStream {
public:
    using DcmInputFileStream::DcmInputFileStream;

    offile_off_t avail() override {
        constexpr std::ptrdiff_t mostStack = 256 << 10;
        isTooDeep = isTooDeep || m_base - static_cast<const char*>(__builtin_frame_address(0)) > mostStack;
        return isTooDeep ? 0 : DcmInputFileStream::avail();
    }

    bool isTooDeep = false;

private:
    const char* m_base = static_cast<const char*>(__builtin_frame_address(0));
};

DcmItem* firstItemOf(DcmItem* parent, const DcmTagKey& sequence) {
    DcmItem* item = nullptr;
    if (parent != nullptr) parent->findAndGetSequenceItem(sequence, item);
    return item;
}

/// Finds an element for one frame: in its own functional group, in the shared one, or else in the file
/// itself.
class FrameTags {
public:
    FrameTags(DcmItem& file, DcmItem* own)
        : m_file(&file), m_own(own), m_shared(firstItemOf(&file, DCM_SharedFunctionalGroupsSequence)) {}

    DcmItem& holderOf(const DcmTagKey& group, const DcmTagKey& tag) const {
        for (DcmItem* groups : {m_own, m_shared})
            if (DcmItem* const item = firstItemOf(groups, group); item != nullptr && item->tagExists(tag))
                return *item;
        return *m_file;
    }

    std::optional<double> number(const DcmTagKey& group, const DcmTagKey& tag, int index = 0) const {
        return dicomNumber(holderOf(group, tag), tag, index);
    }
    std::string text(const DcmTagKey& group, const DcmTagKey& tag) const {
        return dicomText(holderOf(group, tag), tag);
    }

    std::optional<Real3> vector(const DcmTagKey& group, const DcmTagKey& tag, int first = 0) const {
        const std::optional<double> last = number(group, tag, first + 2);
        if (!last) return std::nullopt;
        return Real3{number(group, tag, first).value_or(0), number(group, tag, first + 1).value_or(0), *last};
    }

private:
    DcmItem* m_file;
    DcmItem* m_own;
    DcmItem* m_shared;
};

/// From HHMMSS.FFFFFF, perhaps after a date.
std::optional<double> secondsOf(std::string text) {
    std::erase(text, ':');
    const std::optional<double> digits =
        toNumber<double>(std::string_view(text).substr(text.size() >= 14 && text[6] != '.' ? 8 : 0, 13));
    if (!digits) return std::nullopt;
    return (3600 * std::floor(*digits / 1e4)) + (60 * std::floor(std::fmod(*digits, 1e4) / 100)) +
           std::fmod(*digits, 100);
}

void placeSlice(DicomSlice& slice, DcmItem& file, const FrameTags& tags, bool hasOwnGroups) {
    const std::optional<Real3> row = tags.vector(DCM_PlaneOrientationSequence, DCM_ImageOrientationPatient);
    const std::optional<Real3> column =
        tags.vector(DCM_PlaneOrientationSequence, DCM_ImageOrientationPatient, 3);
    if (row && column && row->cross(*column).dot(row->cross(*column)) > 0.5)
        slice.directions = {*row, *column};
    const auto measure = [&](const DcmTagKey& tag, int index) {
        return tags.number(DCM_PixelMeasuresSequence, tag, index);
    };
    // The distance between rows comes first.
    for (int axis = 0; axis < 2; ++axis)
        slice.spacing[axis] = measure(DCM_PixelSpacing, 1 - axis)
                                  .value_or(measure(DCM_ImagerPixelSpacing, 1 - axis).value_or(0));
    slice.spacing.z =
        std::abs(measure(DCM_SpacingBetweenSlices, 0).value_or(measure(DCM_SliceThickness, 0).value_or(0)));
    if (!slice.directions) return;
    slice.position = tags.vector(DCM_PlanePositionSequence, DCM_ImagePositionPatient);
    if (!slice.position || hasOwnGroups || slice.isFilm) return;
    // An older file of many frames gives the position of its first. A dose grid lists its frames' offsets.
    const std::optional<double> offset = dicomNumber(file, DCM_GridFrameOffsetVector, slice.frame);
    const double distance = offset ? *offset - dicomNumber(file, DCM_GridFrameOffsetVector).value_or(0)
                                   : slice.frame * (slice.spacing.z > 0 ? slice.spacing.z : 1);
    slice.position = *slice.position + (row->cross(*column) * distance);
}

void timeSlice(DicomSlice& slice, DcmItem& file, const FrameTags& tags) {
    slice.timePoint = {tags.number(DCM_FrameContentSequence, DCM_TemporalPositionIndex)
                           .value_or(dicomNumber(file, DCM_TemporalPositionIdentifier).value_or(0)),
                       dicomNumber(file, DCM_AcquisitionNumber).value_or(0)};
    slice.time = secondsOf(tags.text(DCM_FrameContentSequence, DCM_FrameAcquisitionDateTime));
    if (!slice.time) slice.time = secondsOf(dicomText(file, DCM_AcquisitionTime));
    if (const std::optional<double> trigger = dicomNumber(file, DCM_TriggerTime))
        slice.time = *trigger / 1000;
    if (slice.isFilm) slice.time = slice.frame * dicomNumber(file, DCM_FrameTime).value_or(0) / 1000;
    slice.echoTime = tags.number(DCM_MREchoSequence, DCM_EffectiveEchoTime)
                         .value_or(dicomNumber(file, DCM_EchoTime).value_or(0));
    slice.kind = fmt::format("{} {} {} {}", dicomText(file, DCM_EchoNumbers), slice.echoTime,
                             tags.text(DCM_MRImageFrameTypeSequence, DCM_ComplexImageComponent),
                             dicomText(file, DCM_ImageType));
}

constexpr std::size_t longestText = 1024;

/// Its size stands for what is binary or long.
std::string textOfElement(DcmElement& element) {
    OFString text;
    const bool isBinary = element.getVR() == EVR_OB || element.getVR() == EVR_OW || element.getVR() == EVR_UN;
    if (!isBinary && element.getLength() <= longestText) element.getOFStringArray(text);
    return text.empty() ? formatBytes(element.getLength()) : text;
}

void describeItem(std::vector<MetadataEntry>& metadata, const std::string& path, DcmItem& item) {
    constexpr unsigned long mostItems = 4;
    for (DcmObject* object = item.nextInContainer(nullptr); object != nullptr;
         object = item.nextInContainer(object)) {
        DcmTag tag = object->getTag();
        const bool known = !tag.isPrivate() && std::string_view(tag.getTagName()) != DcmTag_ERROR_TagName;
        const std::string key =
            path + (known ? tag.getTagName()
                          : fmt::format("Private/({:04X},{:04X})", tag.getGroup(), tag.getElement()));
        if (auto* const sequence = dynamic_cast<DcmSequenceOfItems*>(object)) {
            for (unsigned long index = 0;
                 index < std::min(sequence->card(), mostItems) && path.size() < longestText; ++index)
                describeItem(metadata,
                             sequence->card() > 1
                                 ? fmt::format("{}/{} of {}/", key, index + 1, sequence->card())
                                 : key + '/',
                             *sequence->getItem(index));
        } else if (tag != DCM_PixelData && object->getLength() > 0) {
            metadata.push_back({key, textOfElement(dynamic_cast<DcmElement&>(*object))});
        }
    }
}

}  // namespace

std::optional<double> dicomNumber(DcmItem& item, const DcmTagKey& tag, int index) {
    OFString text;
    item.findAndGetOFString(tag, text, index);
    const std::optional<double> number = toNumber<double>(trimmed(text));
    return number && std::isfinite(*number) ? number : std::nullopt;
}

std::string dicomText(DcmItem& item, const DcmTagKey& tag) {
    OFString text;
    item.findAndGetOFStringArray(tag, text);
    return std::string(trimmed(text));
}

DicomFile::DicomFile(const std::filesystem::path& path) : m_path(path) {
    startDcmtk();
    ShallowStream stream(path.c_str());
    m_file.transferInit();
    const OFCondition status = stream.good() ? m_file.read(stream) : stream.status();
    m_file.transferEnd();
    if (stream.isTooDeep)
        throw BadData("its sequences nest deeper than the limit, which is some hundreds of levels.");
    if (status.bad())
        throw BadData(
            fmt::format("the file is truncated or damaged ({}). Copy or export it again.", status.text()));
}

std::vector<DicomSlice> DicomFile::slices() {
    DcmDataset& file = *m_file.getDataset();
    if (file.tagExists(DCM_FloatPixelData) || file.tagExists(DCM_DoubleFloatPixelData))
        throw BadData("DICOM of floating-point texels is not supported.");
    if (!file.tagExists(DCM_PixelData)) {
        if (file.tagExists(DCM_BitsAllocated) ||
            dcmIsImageStorageSOPClassUID(
                dicomText(*m_file.getMetaInfo(), DCM_MediaStorageSOPClassUID).c_str()) ||
            file.card() == 0)
            throw BadData("the file is truncated: it ends before its texels. Copy or export it again.");
        return {};
    }
    // Names are shown in UTF-8. One that cannot be converted stays as it is.
    if (const std::string name = dicomText(file, DCM_SeriesDescription);
        std::ranges::any_of(name, [](unsigned char letter) { return letter > 0x7f; }))
        file.convertToUTF8();
    DicomSlice common{.path = m_path,
                      .stamp = FileStamp::of(m_path),
                      .pixels = pixels(),
                      .series = dicomText(file, DCM_SeriesInstanceUID),
                      .instance = dicomText(file, DCM_SOPInstanceUID)};
    common.seriesName =
        trimmed(fmt::format("{} {} {}", dicomText(file, DCM_Modality), dicomText(file, DCM_SeriesNumber),
                            dicomText(file, DCM_SeriesDescription)));
    common.number = dicomNumber(file, DCM_InstanceNumber).value_or(0);
    common.framesInFile = static_cast<int>(
        std::clamp<double>(dicomNumber(file, DCM_NumberOfFrames).value_or(1), 1, maxSubresources));
    common.isFilm =
        common.framesInFile > 1 && (file.tagExists(DCM_FrameTime) || file.tagExists(DCM_FrameTimeVector));
    const std::int64_t promised = checkedProduct(common.framesInFile, common.pixels.shape.size.product()) *
                                  bytesOf(common.pixels.shape.type);
    DcmElement* texels = nullptr;
    file.findAndGetElement(DCM_PixelData, texels);
    if (!DcmXfer(file.getOriginalXfer()).isEncapsulated() && texels->getLength() < promised)
        throw Truncated("the texels", promised, texels->getLength());
    File(m_path).require(0, common.framesInFile, "its frames");

    std::vector<DicomSlice> all(common.framesInFile, common);
    DcmSequenceOfItems* groups = nullptr;
    file.findAndGetSequence(DCM_PerFrameFunctionalGroupsSequence, groups);
    DcmObject* own = nullptr;
    for (int frame = 0; DicomSlice & slice : all) {
        slice.frame = frame++;
        own = groups != nullptr ? groups->nextInContainer(own) : nullptr;
        const FrameTags tags(file, dynamic_cast<DcmItem*>(own));
        const double slope = tags.number(DCM_PixelValueTransformationSequence, DCM_RescaleSlope)
                                 .value_or(dicomNumber(file, DCM_DoseGridScaling).value_or(1));
        slice.rescale = {slope == 0 ? 1 : slope,
                         tags.number(DCM_PixelValueTransformationSequence, DCM_RescaleIntercept).value_or(0)};
        const std::optional<double> centre = tags.number(DCM_FrameVOILUTSequence, DCM_WindowCenter);
        if (const double width = tags.number(DCM_FrameVOILUTSequence, DCM_WindowWidth).value_or(0);
            centre && width > 0)
            slice.window = {*centre - (width / 2), *centre + (width / 2)};
        placeSlice(slice, file, tags, own != nullptr);
        timeSlice(slice, file, tags);
    }
    return all;
}

std::vector<MetadataEntry> DicomFile::metadata() {
    DcmDataset& file = *m_file.getDataset();
    std::vector<MetadataEntry> all{{"TransferSyntax", DcmXfer(file.getOriginalXfer()).getXferName()}};
    if (file.containsExtendedCharacters()) file.convertToUTF8();
    describeItem(all, {}, file);
    return all;
}

}  // namespace texelscope
