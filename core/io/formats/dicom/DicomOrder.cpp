#include <dcmtk/dcmdata/dcelem.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/Text.h"
#include "core/io/formats/dicom/DicomFrames.h"

namespace texelscope {
namespace {

/// Parses a time from YYYYMMDD and HHMMSS.FFFFFF, of which the date and the smaller parts may be missing.
std::optional<std::chrono::microseconds> momentOf(std::string_view date, std::string time) {
    using namespace std::chrono;
    std::erase(time, ':');
    time.resize(std::min(time.find_first_of("+-"), time.size()));
    if (time.empty()) return std::nullopt;
    if (time.size() < 6) time.resize(6, '0');
    const std::optional<double> digits = toNumber<double>(time);
    if (!digits || !(*digits < 1e6)) return std::nullopt;
    const auto clock = static_cast<int>(*digits);
    const int day = date.size() == 8 ? std::abs(toNumber<int>(date).value_or(0)) : 0;
    const year_month_day calendar = year(day / 10000) / (day / 100 % 100) / (day % 100);
    return (calendar.ok() ? sys_days(calendar).time_since_epoch() : days()) + hours(clock / 10000) +
           minutes(clock / 100 % 100) + microseconds(std::llround(std::fmod(*digits, 100) * 1e6));
}

std::optional<std::chrono::microseconds> acquisitionOf(const FrameTags& tags) {
    DcmItem& file = tags.file();
    const auto ofBoth = [](const std::string& both) {
        return both.size() > 8 ? momentOf(both.substr(0, 8), both.substr(8)) : std::nullopt;
    };
    if (const auto own = ofBoth(tags.text(DCM_FrameContentSequence, DCM_FrameAcquisitionDateTime)))
        return own;
    const auto usual = momentOf(dicomText(file, DCM_AcquisitionDate), dicomText(file, DCM_AcquisitionTime));
    return usual ? usual : ofBoth(dicomText(file, DCM_AcquisitionDateTime));
}

/// Whether each of a frame's DimensionIndexValues counts something other than places (PS3.3 C.7.6.17).
std::vector<bool> dimensionsBesidesPosition(DcmItem& file) {
    std::vector<bool> kept;
    for (DcmItem* dimension : dicomItems(file, DCM_DimensionIndexSequence)) {
        DcmElement* pointer = nullptr;
        DcmTagKey tag;
        if (dimension->findAndGetElement(DCM_DimensionIndexPointer, pointer).good()) pointer->getTagVal(tag);
        kept.push_back(tag != DCM_InStackPositionNumber && tag != DCM_ImagePositionPatient &&
                       tag != DCM_PlanePositionSequence && tag != DCM_ImagePositionVolume);
    }
    return kept;
}

/// The numbers that identify a file's volume in Philips's private elements. Philips numbers the files of a
/// series in any order.
std::vector<double> philipsVolumeOf(DcmItem& file) {
    if (!file.tagExists({0x2005, 0x0010})) return {};
    const auto number = [&](const PrivateTag& tag) { return toNumber<int>(tag.text(file)).value_or(0); };
    constexpr std::string_view creator = "Philips MR Imaging DD 005";
    constexpr PrivateTag acquisitionOrder{0x2005, "Philips MR Imaging DD 006", 0x96};
    constexpr PrivateTag phase{0x2001, "Philips Imaging DD 001", 0x08};
    constexpr PrivateTag bValue{0x2005, creator, 0x12};
    constexpr PrivateTag gradient{0x2005, creator, 0x13};
    constexpr PrivateTag spinLabel{0x2005, creator, 0x29};
    const std::array numbers{number(acquisitionOrder), number(phase), number(gradient), number(bValue),
                             spinLabel.text(file).starts_with('L') ? 1 : 0};
    return {numbers.begin(), numbers.end()};
}

/// Whether a file's frames are a cine loop. The frames of nuclear medicine are slices only after
/// reconstruction, and those of some modalities never are.
bool holdsFilm(DcmItem& file, const DicomSlice& first, const FrameTags& tags) {
    if (first.framesInFile == 1 || first.segment || file.tagExists(DCM_SliceVector) ||
        (tags.own() != nullptr && tags.vector(DCM_PlanePositionSequence, DCM_ImagePositionPatient)))
        return false;
    const std::string modality = dicomText(file, DCM_Modality);
    if (modality == "NM") return dicomText(file, DCM_ImageType).find("RECON") == std::string::npos;
    return file.tagExists(DCM_FrameTime) || file.tagExists(DCM_FrameTimeVector) || modality == "XA" ||
           modality == "RF";
}

void timeFilm(DicomStack& slices, DcmItem& file) {
    const std::vector<double> steps = dicomNumbers(file, DCM_FrameTimeVector);
    const double even = dicomNumber(file, DCM_FrameTime).value_or(0);
    for (double milliseconds = 0; DicomSlice & slice : slices) {
        slice.isFilm = true;
        milliseconds = steps.size() == slices.size() ? milliseconds + steps[slice.frame] : slice.frame * even;
        slice.order.delay = milliseconds / 1000;
    }
}

/// Orders frames by their index vectors. Nuclear medicine lists an index for each frame along each of its
/// dimensions (PS3.3 C.8.4.8).
void orderByVectors(DicomStack& slices, DcmItem& file) {
    for (const DcmTagKey& tag : {DCM_EnergyWindowVector, DCM_RRIntervalVector, DCM_TimeSlotVector})
        if (const std::vector<double> indices = dicomNumbers(file, tag); indices.size() == slices.size())
            for (DicomSlice& slice : slices) slice.order.dimensions.push_back(indices[slice.frame]);
}

}  // namespace

void orderFrames(DicomStack& slices, const std::vector<FrameTags>& tags) {
    DcmItem& file = tags.front().file();
    const std::vector<bool> kept = dimensionsBesidesPosition(file);
    const DicomOrder common{.timePoint = dicomNumber(file, DCM_TemporalPositionIdentifier).value_or(0),
                            .acquisition = dicomNumber(file, DCM_AcquisitionNumber).value_or(0),
                            .volume = philipsVolumeOf(file),
                            .instance = dicomNumber(file, DCM_InstanceNumber).value_or(0)};
    // GE gives magnitude, phase, real and imaginary pictures one ImageType.
    const int component = PrivateTag{0x0043, "GEMS_PARM_01", 0x2f}.shortInteger(file).value_or(0);
    for (DicomSlice& slice : slices) {
        const FrameTags& own = tags[slice.frame];
        DicomOrder& order = slice.order = common;
        const std::vector<double> indices = dicomNumbers(
            own.holderOf(DCM_FrameContentSequence, DCM_DimensionIndexValues), DCM_DimensionIndexValues);
        for (std::size_t index = 0; index < std::min(kept.size(), indices.size()); ++index)
            if (kept[index]) order.dimensions.push_back(indices[index]);
        order.timePoint =
            own.number(DCM_FrameContentSequence, DCM_TemporalPositionIndex).value_or(common.timePoint);
        order.acquired = acquisitionOf(own);
        std::optional<double> delay =
            own.number(DCM_CardiacSynchronizationSequence, DCM_NominalCardiacTriggerDelayTime);
        if (!delay) delay = dicomNumber(file, DCM_TriggerTime);
        if (delay) order.delay = *delay / 1000;
        slice.echoTime = own.number(DCM_MREchoSequence, DCM_EffectiveEchoTime)
                             .value_or(dicomNumber(file, DCM_EchoTime).value_or(0));
        slice.kind =
            fmt::format("{} {} {} {}", dicomText(file, DCM_SeriesNumber), dicomText(file, DCM_EchoNumbers),
                        component, own.text(DCM_MRImageFrameTypeSequence, DCM_ComplexImageComponent));
        slice.imageType = fmt::format("{} {} {}", slice.echoTime, dicomText(file, DCM_ImageType),
                                      own.text(DCM_MRImageFrameTypeSequence, DCM_FrameType));
    }
    if (holdsFilm(file, slices.front(), tags.front()))
        timeFilm(slices, file);
    else if (slices.size() > 1)
        orderByVectors(slices, file);
}

}  // namespace texelscope
