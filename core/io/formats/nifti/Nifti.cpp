#include "core/io/formats/nifti/Nifti.h"

#include "core/base/Text.h"
#include "core/io/arrays/StoredArray.h"
#include "core/io/formats/Formats.h"
#include "core/io/store/Payload.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

// libnifti gives the header's layout, byte order and quaternion. Its voxel reader is not used: it turns NaN
// into 0.

namespace texelscope {
namespace {

/// The first field, which is the header's size in the file's byte order.
std::uint32_t declaredSize(const SharedFile& file) {
    std::uint32_t size = 0;
    Stream::open(file, 0, compressionOf(*file))
        ->read(std::as_writable_bytes(std::span(&size, 1)), "the header");
    return size;
}

template <class Header>
bool isSizeOf(std::uint32_t size) {
    return size == sizeof(Header) || __builtin_bswap32(size) == sizeof(Header);
}

bool recognisesNifti(const SharedFile& file, std::string_view head) {
    if (head.size() < sizeof(std::uint32_t)) return false;
    const std::uint32_t size = declaredSize(file);
    return isSizeOf<nifti_1_header>(size) || isSizeOf<nifti_2_header>(size);
}

std::string fixedText(std::span<const char> field) {
    return {field.begin(), std::ranges::find(field, '\0')};
}

SharedFile imageFileBeside(const File& header) {
    std::filesystem::path stem = header.path().filename();
    if (hasExtension(stem, "gz")) stem.replace_extension();
    for (const char* extension : {".img", ".img.gz", ".IMG"}) {
        const auto name = std::filesystem::path(stem).replace_extension(extension);
        if (std::error_code ignored; exists(header.path().parent_path() / name, ignored))
            return openDataFile(header, name);
    }
    return openDataFile(header, stem.replace_extension(".img"));
}

Geometry fromAffine(const nifti_dmat44& affine) {
    Geometry geometry{.oriented = true};
    const auto column = [&](int index) {
        return Real3{affine.m[0][index], affine.m[1][index], affine.m[2][index]};
    };
    for (int axis = 0; axis < 3; ++axis) geometry.setStep(axis, column(axis));
    geometry.origin = column(3);
    geometry.flipWorld({-1, -1, 1});
    return geometry;
}

/// Whether two geometries put some corner of the volume more than a tenth of a texel apart.
bool disagree(const Geometry& a, const Geometry& b, const Index3& size) {
    const Real3 far = size.as<double>();
    return std::ranges::any_of(std::array<Real3, 4>{{{}, {far.x, 0, 0}, {0, far.y, 0}, {0, 0, far.z}}},
                               [&](const Real3& corner) {
                                   const Real3 apart = a.worldPosition(corner) - b.worldPosition(corner);
                                   return std::hypot(apart.x, apart.y, apart.z) >
                                          0.1 * std::min({a.spacing.x, a.spacing.y, a.spacing.z});
                               });
}

template <class Header>
Geometry qformOf(const Header& header) {
    return fromAffine(nifti_quatern_to_dmat44(header.quatern_b, header.quatern_c, header.quatern_d,
                                              header.qoffset_x, header.qoffset_y, header.qoffset_z,
                                              std::abs(header.pixdim[1]), std::abs(header.pixdim[2]),
                                              std::abs(header.pixdim[3]), header.pixdim[0] < 0 ? -1 : 1));
}

template <class Header>
void applyTransforms(Dataset& dataset, const Header& header) {
    const Geometry qform = qformOf(header);
    if (header.sform_code > 0) {
        nifti_dmat44 affine{};
        for (int column = 0; column < 4; ++column) {
            affine.m[0][column] = header.srow_x[column];
            affine.m[1][column] = header.srow_y[column];
            affine.m[2][column] = header.srow_z[column];
        }
        dataset.geometry = fromAffine(affine);
        if (dataset.geometry.isSheared())
            dataset.warnings.push_back(
                {WarningKind::Irregular,
                 "The axes of the sform are not at right angles. It was used as it is."});
        if (header.qform_code > 0 && disagree(dataset.geometry, qform, dataset.layout.image.size))
            dataset.warnings.push_back(
                {WarningKind::Assumed, "The sform and the qform disagree. The sform was used."});
    } else if (header.qform_code > 0) {
        dataset.geometry = qform;
    }
    const int unit = XYZT_TO_SPACE(header.xyzt_units);
    if (unit >= NIFTI_UNITS_METER && unit <= NIFTI_UNITS_MICRON)
        dataset.geometry.unit = nifti_units_string(unit);
    else if (dataset.geometry.oriented)
        dataset.geometry.unit = nifti_units_string(NIFTI_UNITS_MM);
}

template <class Header>
void applyValuesAndTimes(Dataset& dataset, const Header& header, bool isNifti) {
    if (std::isnormal(header.scl_slope) && !dataset.isColour)
        dataset.rescale = {header.scl_slope, std::isfinite(header.scl_inter) ? header.scl_inter : 0};
    if (header.cal_max > header.cal_min && std::isfinite(header.cal_max - header.cal_min))
        dataset.window = {header.cal_min, header.cal_max};
    const double start = isNifti && std::isfinite(header.toffset) ? header.toffset : 0;
    if (dataset.layout.frames > 1 ? !std::isnormal(header.pixdim[4]) : start == 0) return;
    dataset.frameTimes = {start};
    for (std::int64_t frame = 1; frame < dataset.layout.frames; ++frame)
        dataset.frameTimes.push_back(start + (static_cast<double>(frame) * header.pixdim[4]));
    if (isNifti && XYZT_TO_TIME(header.xyzt_units) != 0)
        dataset.timeUnit = nifti_units_string(XYZT_TO_TIME(header.xyzt_units));
}

template <class Header>
std::vector<MetadataEntry> niftiMetadata(const Header& header, bool isNifti) {
    std::vector<MetadataEntry> metadata{
        {"version", isNifti ? fmt::format("NIfTI-{}", header.magic[2]) : "Analyze 7.5"},
        {"datatype", nifti_datatype_string(header.datatype)},
        {"descrip", fixedText(header.descrip), true},
        {"aux_file", fixedText(header.aux_file), true},
    };
    if (isNifti) {
        metadata.push_back({"qform_code", nifti_xform_string(header.qform_code)});
        metadata.push_back({"sform_code", nifti_xform_string(header.sform_code)});
        metadata.push_back(
            {"intent_code", header.intent_code == 0 ? "" : nifti_intent_string(header.intent_code)});
        metadata.push_back({"intent_name", fixedText(header.intent_name)});
    }
    std::erase_if(metadata, [](const MetadataEntry& entry) { return entry.value.empty(); });
    return metadata;
}

template <class Header>
StoredArray niftiArray(const Header& header, const NiftiType& type, bool bigEndian) {
    if (header.dim[0] < 1 || header.dim[0] > 7)
        throw BadData(
            fmt::format("its header gives {} dimensions, and NIfTI allows 1 to 7.", +header.dim[0]));
    // Some writers leave 0 in the lengths of axes beyond space that they do not use.
    const auto length = [&](int axis) -> std::int64_t {
        return axis > header.dim[0] || (axis > 3 && header.dim[axis] == 0) ? 1 : header.dim[axis];
    };
    StoredArray array{{{AxisRole::X, length(1)},
                       {AxisRole::Y, length(2)},
                       {AxisRole::Z, length(3)},
                       {AxisRole::Frame, length(4)}},
                      type.type,
                      bigEndian};
    if (type.channels > 1)
        array.axes.insert(array.axes.begin(), {AxisRole::Channel, type.channels});
    else
        array.axes.push_back({AxisRole::Channel, length(5)});
    array.axes.push_back({AxisRole::Layer, checkedProduct(checkedProduct(length(6), length(7)),
                                                          type.channels > 1 ? length(5) : 1)});
    return array;
}

/// Reads the extensions after the header, within `room` bytes. The list ends where no whole extension
/// follows.
std::vector<NiftiExtension> readExtensions(Stream& stream, std::int64_t bytesLeft, bool bigEndian) {
    constexpr std::int64_t mostBytes = 256 << 20;
    std::vector<NiftiExtension> extensions;
    failureOf([&] {
        bytesLeft = std::min(bytesLeft, mostBytes) - 4;
        if (bytesLeft <= 0 || stream.readText(4, "the extender").front() == 0) return;
        std::array<std::int32_t, 2> head{};
        const WritableBytes headBytes = std::as_writable_bytes(std::span(head));
        for (; bytesLeft >= std::ssize(headBytes) && extensions.size() < 10'000; bytesLeft -= head[0]) {
            stream.read(headBytes, "an extension");
            if (bigEndian) nifti_swap_4bytes(2, head.data());
            if (head[0] < std::ssize(headBytes) || head[0] > bytesLeft) return;
            extensions.push_back({head[1], stream.readText(head[0] - std::ssize(headBytes), "an extension")});
        }
    });
    return extensions;
}

template <class Header>
std::shared_ptr<const NiftiHeader> keptHeaderOf(const Dataset& dataset, const Header& header,
                                                std::vector<NiftiExtension> extensions) {
    const auto kept = std::make_shared<NiftiHeader>(dataset);
    kept->sformCode = std::max<int>(header.sform_code, 0);
    kept->qformCode = std::max<int>(header.qform_code, 0);
    if (kept->qformCode > 0 && disagree(dataset.geometry, qformOf(header), dataset.layout.image.size))
        kept->qform = qformOf(header);
    kept->intentCode = header.intent_code;
    kept->intentParameters = {header.intent_p1, header.intent_p2, header.intent_p3};
    kept->intentName = fixedText(header.intent_name);
    kept->timeUnit = XYZT_TO_TIME(header.xyzt_units);
    kept->timeStep = header.pixdim[4];
    kept->dimInfo = static_cast<unsigned char>(header.dim_info);
    kept->sliceCode = static_cast<unsigned char>(header.slice_code);
    kept->sliceStart = header.slice_start;
    kept->sliceEnd = header.slice_end;
    kept->sliceDuration = header.slice_duration;
    kept->extensions = std::move(extensions);

    // Other formats have their own ways to mark labels and vectors.
    const bool hasIntent = kept->intentCode != NIFTI_INTENT_NONE && !isLabelIntent(kept->intentCode) &&
                           kept->intentCode != NIFTI_INTENT_VECTOR &&
                           kept->intentCode != NIFTI_INTENT_DISPVECT;
    for (const auto& [has, subject] : {std::pair(kept->namesSpace(), niftiSpaceSubject),
                                       {kept->qform.has_value(), "the qform"},
                                       {hasIntent, niftiIntentSubject},
                                       {kept->timesSlices(), niftiTimingSubject},
                                       {!kept->extensions.empty(), niftiExtensionSubject}})
        if (has) kept->subjects.emplace_back(subject);
    return kept;
}

template <class Header>
Dataset openNiftiAs(const SharedFile& file, int version) {
    Header header{};
    const std::unique_ptr<Stream> stream = Stream::open(file, 0, compressionOf(*file));
    stream->read(std::as_writable_bytes(std::span(&header, 1)), "the header");
    const bool bigEndian = header.sizeof_hdr != sizeof(Header);
    if (bigEndian) swap_nifti_header(&header, version);
    const bool isNifti = NIFTI_VERSION(header) != 0;

    const auto* const type = std::ranges::find(niftiTypes, int{header.datatype}, &NiftiType::code);
    if (type == niftiTypes.end())
        throw BadData(fmt::format("the data type {} ({}) is not supported.", +header.datatype,
                                  nifti_datatype_string(header.datatype)));
    const StoredArray array = niftiArray(header, *type, bigEndian);

    const bool oneFile = isNifti && NIFTI_ONEFILE(header);
    const auto offset = static_cast<double>(header.vox_offset);
    if (std::isnan(offset) || offset < 0 || offset > 1e15)
        throw BadData(fmt::format("its header puts the texels at the impossible offset {}.", offset));
    Payload payload{.file = oneFile ? file : imageFileBeside(*file),
                    .skipBytes = static_cast<std::int64_t>(offset)};
    if (oneFile || hasExtension(payload.file->path(), "gz"))
        payload.compression = compressionOf(*payload.file);
    if (oneFile && offset < sizeof(Header)) payload.skipBytes = sizeof(Header) + sizeof(nifti1_extender);

    Dataset dataset{.layout = array.layout(),
                    .isColour = type->channels >= 3,
                    .metadata = niftiMetadata(header, isNifti)};
    dataset.source = array.source(payload);
    if (type->channels == 2) dataset.channelNames = {"real", "imaginary"};
    for (int axis = 0; axis < 3; ++axis) dataset.geometry.setSpacing(axis, std::abs(header.pixdim[axis + 1]));
    applyValuesAndTimes(dataset, header, isNifti);
    if (!isNifti) return dataset;

    applyTransforms(dataset, header);
    if (header.intent_code == NIFTI_INTENT_DISPVECT && dataset.geometry.oriented)
        dataset.componentAxes = rasComponents;
    if (isLabelIntent(header.intent_code) && dataset.storesValues() && type->channels == 1)
        dataset.kind = ValueKind::Labels;
    const std::int64_t bytesLeft = oneFile ? payload.skipBytes - std::int64_t{sizeof header} : INT64_MAX;
    dataset.fileHeader = keptHeaderOf(dataset, header, readExtensions(*stream, bytesLeft, bigEndian));
    return dataset;
}

std::vector<Dataset> openNifti(const SharedFile& file, const OpenOptions& options) {
    Dataset dataset = isSizeOf<nifti_1_header>(declaredSize(file)) ? openNiftiAs<nifti_1_header>(file, 1)
                                                                   : openNiftiAs<nifti_2_header>(file, 2);
    dataset.isMoved = options.spacing || options.origin || options.unit || options.tiles;
    return {dataset};
}

}  // namespace

Format niftiFormat() {
    return {.name = "NIfTI",
            .extensions = {"nii", "nii.gz", "hdr", "hdr.gz"},
            .recognises = recognisesNifti,
            .open = openNifti,
            .writer = niftiWriter()};
}

}  // namespace texelscope
