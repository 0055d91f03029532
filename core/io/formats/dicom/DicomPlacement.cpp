#include <algorithm>
#include <cmath>

#include "core/base/Errors.h"
#include "core/io/formats/dicom/DicomFrames.h"

namespace texelscope {
namespace {

/// The scale that an ultrasound picture's regions of tissue agree on, in millimetres (PS3.3 C.8.5.5).
std::optional<Real3> ultrasoundSpacingOf(DcmItem& file) {
    constexpr int twoDimensional = 1;
    constexpr int centimetres = 3;
    std::optional<Real3> agreed;
    for (DcmItem* region : dicomItems(file, DCM_SequenceOfUltrasoundRegions)) {
        const auto step = [&](const DcmTagKey& unit, const DcmTagKey& delta) {
            return dicomCount(*region, unit, 0) == centimetres
                       ? 10 * std::abs(dicomNumber(*region, delta).value_or(0))
                       : 0;
        };
        const Real3 own{step(DCM_PhysicalUnitsXDirection, DCM_PhysicalDeltaX),
                        step(DCM_PhysicalUnitsYDirection, DCM_PhysicalDeltaY)};
        if (own.x * own.y == 0 || dicomCount(*region, DCM_RegionSpatialFormat, 0) > twoDimensional) continue;
        if (agreed && std::abs((own.x / agreed->x) - 1) + std::abs((own.y / agreed->y) - 1) > 1e-3)
            return std::nullopt;
        agreed = own;
    }
    return agreed;
}

void measureFrame(DicomSlice& slice, const FrameTags& tags) {
    const auto measure = [&](const DcmTagKey& tag, int index = 0) {
        return std::abs(tags.number(DCM_PixelMeasuresSequence, tag, index).value_or(0));
    };
    // The distance between rows comes first.
    for (const DcmTagKey& tag : {DCM_PixelSpacing, DCM_ImagerPixelSpacing, DCM_ImagePlanePixelSpacing,
                                 DCM_NominalScannedPixelSpacing})
        if (slice.spacing.x * slice.spacing.y == 0) slice.spacing = {measure(tag, 1), measure(tag)};
    if (slice.spacing.x * slice.spacing.y == 0) {
        slice.spacing = ultrasoundSpacingOf(tags.file()).value_or(Real3{});
        if (const double aspect = measure(DCM_PixelAspectRatio) / measure(DCM_PixelAspectRatio, 1);
            std::isnormal(aspect))
            slice.aspect = aspect;
    }
    slice.spacing.z = measure(DCM_SpacingBetweenSlices);
    slice.thickness = measure(DCM_SliceThickness);
}

void orientFrame(DicomSlice& slice, const FrameTags& tags) {
    const std::optional<Real3> row = tags.vector(DCM_PlaneOrientationSequence, DCM_ImageOrientationPatient);
    const std::optional<Real3> column =
        tags.vector(DCM_PlaneOrientationSequence, DCM_ImageOrientationPatient, 3);
    if (!row || !column) return;
    if (const double area = row->cross(*column).dot(row->cross(*column));
        std::isnan(area) || area <= 0.5 || area >= 2)
        return;
    slice.directions = {*row, *column};
    slice.position = tags.vector(DCM_PlanePositionSequence, DCM_ImagePositionPatient);
}

/// The place in its stack of an enhanced file's frame that has no position in the patient.
std::optional<double> rankOf(const FrameTags& tags) {
    if (const std::optional<Real3> inVolume =
            tags.vector(DCM_PlanePositionVolumeSequence, DCM_ImagePositionVolume))
        return inVolume->z;
    if (const std::optional<double> inStack =
            tags.number(DCM_FrameContentSequence, DCM_InStackPositionNumber))
        return inStack;
    return tags.number(DCM_FrameContentSequence, DCM_TemporalPositionIndex) ? std::optional(0.0)
                                                                            : std::nullopt;
}

/// Places the frames of an older file. Such a file gives only the position of its first frame. A dose grid
/// lists its frames' offsets, and nuclear medicine lists their slices, which a negative spacing stacks
/// against the normal (PS3.3 C.8.4.15).
void stackFrames(DicomStack& slices, DcmItem& file) {
    const std::vector<double> offsets = dicomNumbers(file, DCM_GridFrameOffsetVector);
    const std::vector<double> numbers = dicomNumbers(file, DCM_SliceVector);
    const bool goesBack =
        dicomText(file, DCM_Modality) == "NM" && dicomNumber(file, DCM_SpacingBetweenSlices).value_or(0) < 0;
    for (DicomSlice& slice : slices) {
        const double index = numbers.size() == slices.size() ? numbers[slice.frame] - 1 : slice.frame;
        const double stated = slice.spacing.z > 0 ? slice.spacing.z : slice.thickness;
        const double step = (stated > 0 ? stated : 1) * (goesBack ? -1 : 1);
        if (slice.position)
            slice.position = *slice.position + (slice.normal() * (offsets.size() >= slices.size()
                                                                      ? offsets[slice.frame] - offsets.front()
                                                                      : index * step));
        else if (!numbers.empty())
            slice.rank = index;
    }
}

/// Places a slide's frames. They are tiles, which either give their places or fill the picture row by row,
/// and then each focal plane and optical path in turn (PS3.3 C.7.6.17.3).
void placeTiles(DicomStack& slices, const std::vector<FrameTags>& tags) {
    DcmItem& file = tags.front().file();
    const Index3 tile = slices.front().size;
    const auto count = [&](const DcmTagKey& tag) {
        return std::max(dicomCount(file, tag, 1, maxAxisLength), 1);
    };
    const Index3 whole{count(DCM_TotalPixelMatrixColumns), count(DCM_TotalPixelMatrixRows), 1};
    const std::int64_t across = divideRoundingUp(whole.x, tile.x);
    const std::int64_t down = divideRoundingUp(whole.y, tile.y);
    const std::int64_t planes = count(DCM_TotalPixelMatrixFocalPlanes);
    const std::int64_t before = dicomCount(file, DCM_ConcatenationFrameOffsetNumber, 0, INT32_MAX);
    for (DicomSlice& slice : slices) {
        const FrameTags& own = tags[slice.frame];
        const auto stated = [&](const DcmTagKey& tag) {
            return own.number(DCM_PlanePositionSlideSequence, tag);
        };
        slice.size = whole;
        slice.isFilm = false;
        if (const std::optional<double> column = stated(DCM_ColumnPositionInTotalImagePixelMatrix)) {
            const Real3 corner{*column - 1, stated(DCM_RowPositionInTotalImagePixelMatrix).value_or(0) - 1,
                               0};
            if (corner.x < 0 || corner.y < 0 || std::max(corner.x, corner.y) > maxAxisLength ||
                std::fmod(corner.x, tile.as<double>().x) + std::fmod(corner.y, tile.as<double>().y) > 0)
                throw BadData("its tiles do not lie on a regular grid, which is not supported.");
            slice.tile = {corner.as<std::int64_t>().x / tile.x, corner.as<std::int64_t>().y / tile.y};
            slice.rank = stated(DCM_ZOffsetInSlideCoordinateSystem).value_or(0);
            slice.kind = own.text(DCM_OpticalPathIdentificationSequence, DCM_OpticalPathIdentifier);
        } else {
            const std::int64_t index = before + slice.frame;
            const std::int64_t plane = index / across / down;
            slice.tile = {index % across, index / across % down, true};
            slice.rank = static_cast<double>(plane % planes);
            slice.kind = slice.segment ? "" : std::to_string(plane / planes);
        }
    }
}

}  // namespace

void placeFrames(DicomStack& slices, const std::vector<FrameTags>& tags) {
    DcmItem& file = tags.front().file();
    DcmItem* const detector = firstDicomItem(&file, DCM_DetectorInformationSequence);
    for (DicomSlice& slice : slices) {
        const FrameTags& own = tags[slice.frame];
        measureFrame(slice, own);
        orientFrame(slice, own);
        if (!slice.directions && detector != nullptr && !slice.isFilm)
            orientFrame(slice, FrameTags(*detector, nullptr));
        if (!slice.position && own.own() != nullptr && !slice.isFilm) slice.rank = rankOf(own);
    }
    const DicomSlice& first = slices.front();
    if (!first.position && file.tagExists(DCM_TotalPixelMatrixColumns))
        placeTiles(slices, tags);
    else if (slices.size() > 1 && !first.isFilm && tags.front().own() == nullptr)
        stackFrames(slices, file);
}

}  // namespace texelscope
