#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/base/Text.h"
#include "core/io/formats/dicom/DicomFrames.h"

namespace texelscope {
namespace {

std::string_view takeCsaBytes(std::string_view& header, std::size_t count) {
    const std::string_view taken = header.substr(0, count);
    header.remove_prefix(taken.size());
    return taken;
}

std::uint32_t takeCsaWord(std::string_view& header) {
    std::uint32_t word = 0;
    takeCsaBytes(header, sizeof word).copy(reinterpret_cast<char*>(&word), sizeof word);
    return word;
}

/// The numbers of one field of Siemens's CSA header. Returns none if there is no such field.
std::vector<double> csaNumbers(std::string_view header, std::string_view wanted) {
    const auto untilZero = [](std::string_view text) { return trimmed(text.substr(0, text.find('\0'))); };
    if (header.starts_with("SV10")) takeCsaBytes(header, 8);
    takeCsaBytes(header, 8);
    std::vector<double> numbers;
    while (!header.empty() && numbers.empty()) {
        // A field has a name, three words for its type, a count of items, and a filler.
        const bool isWanted = untilZero(takeCsaBytes(header, 64)) == wanted;
        takeCsaBytes(header, 12);
        std::uint32_t items = takeCsaWord(header);
        takeCsaBytes(header, 4);
        for (; items > 0 && !header.empty(); --items) {
            // An item has four words, of which the second is its length, and text that is padded to whole
            // words.
            takeCsaBytes(header, 4);
            const std::size_t length = takeCsaWord(header);
            takeCsaBytes(header, 8);
            const std::string_view text = takeCsaBytes(header, (length + 3) / 4 * 4).substr(0, length);
            const std::optional<double> number = isWanted ? toNumber<double>(untilZero(text)) : std::nullopt;
            if (number && std::isfinite(*number)) numbers.push_back(*number);
        }
    }
    return numbers;
}

std::int64_t columnsOfMosaic(std::int64_t count) {
    return static_cast<std::int64_t>(std::ceil(std::sqrt(count)));
}

/// Cuts a mosaic into slices. Returns none unless the frame divides evenly into the grid, and the grid has a
/// place for each slice.
DicomStack cutIntoSlices(DicomSlice frame, std::int64_t count, std::int64_t rows) {
    const std::int64_t columns = columnsOfMosaic(count);
    if (count < 1 || frame.size.x % columns != 0 || frame.size.y % rows != 0) return {};
    frame.size = {frame.size.x / columns, frame.size.y / rows, 1};
    DicomStack slices(count, frame);
    for (std::int64_t index = 0; index < count; ++index) {
        slices[index].corner = {index % columns * frame.size.x, index / columns * frame.size.y, 0};
        slices[index].rank = static_cast<double>(index);
    }
    return slices;
}

DicomStack slicesOfSiemensMosaic(const DicomSlice& frame, DcmItem& file) {
    const std::string header = dicomBytes(file, PrivateTag{0x0029, "SIEMENS CSA HEADER", 0x10}.keyIn(file));
    const std::vector<double> listed = csaNumbers(header, "NumberOfImagesInMosaic");
    const int count = listed.empty()
                          ? PrivateTag{0x0019, "SIEMENS MR HEADER", 0x0a}.shortInteger(file).value_or(0)
                          : static_cast<int>(std::clamp<double>(listed.front(), 0, UINT16_MAX));
    DicomStack slices = cutIntoSlices(frame, count, columnsOfMosaic(count));
    if (slices.empty() || !frame.position) return slices;
    // The position is that of a picture as large as the whole mosaic, with the first slice in its middle.
    const Real3 margin = (frame.size - slices.front().size).as<double>() * frame.spacing / 2;
    const Real3 first =
        *frame.position + (frame.directions->front() * margin.x) + (frame.directions->back() * margin.y);
    // Unless the protocol reverses them, slices go towards the patient's left, back or head.
    const Real3 normal = frame.normal();
    const std::vector<double> stated = csaNumbers(header, "SliceNormalVector");
    const double sense =
        stated.size() >= 3 ? normal.dot({stated[0], stated[1], stated[2]}) : normal[dominantAxis(normal)];
    const double step = std::copysign(frame.spacing.z > 0 ? frame.spacing.z : frame.thickness, sense);
    for (DicomSlice& slice : slices) {
        slice.position = step != 0 ? std::optional(first + (normal * (*slice.rank * step))) : std::nullopt;
        if (stated.size() < 3)
            slice.warning = Warning{
                WarningKind::Assumed,
                "The mosaic has lost the header that says which way its slices go. They were taken to go "
                "the usual way: towards the left, the back or the head."};
    }
    return slices;
}

DicomStack slicesOfUnitedImagingMosaic(const DicomSlice& frame, DcmItem& file) {
    const std::vector<DcmItem*> places =
        dicomItems(file, PrivateTag{0x0065, "Image Private Header", 0x51}.keyIn(file));
    const std::int64_t count = std::ssize(places);
    if (count == 0 || !frame.directions) return {};
    DicomStack slices = cutIntoSlices(frame, count, divideRoundingUp(count, columnsOfMosaic(count)));
    for (std::size_t index = 0; index < slices.size(); ++index) {
        slices[index].position = dicomVector(*places[index], DCM_ImagePositionPatient);
        if (!slices[index].position) return {};
    }
    return slices;
}

}  // namespace

DicomStack slicesOfMosaic(const DicomSlice& frame, DcmItem& file) {
    const bool isSiemens = frame.imageType.find("MOSAIC") != std::string::npos;
    if (!isSiemens && frame.imageType.find("VFRAME") == std::string::npos) return {frame};
    DicomStack slices =
        isSiemens ? slicesOfSiemensMosaic(frame, file) : slicesOfUnitedImagingMosaic(frame, file);
    if (slices.empty())
        slices.emplace_back(frame).warning = Warning{
            WarningKind::Irregular, "Each picture is a mosaic, but the file does not say of how many slices. "
                                    "The Info panel or --tiles stacks them, without their positions."};
    return slices;
}

}  // namespace texelscope
