#include "core/data/geometry/Affine.h"
#include "core/data/sources/WorldComponents.h"
#include "core/io/LossWarnings.h"
#include "core/io/arrays/ChannelPlanes.h"
#include "core/io/formats/nifti/Nifti.h"

namespace texelscope {
namespace {

/// The NIfTI type to write. Bytes of colour stay together, and so do the parts of a complex number. Any other
/// channels are the fifth axis.
const NiftiType& niftiTypeOf(const Dataset& dataset) {
    const ImageShape& shape = dataset.layout.image;
    const bool areTogether =
        (isPlainRgb(dataset) && shape.type == ScalarType::UInt8 && dataset.storesValues()) ||
        (isComplex(dataset) && isFloat(shape.type));
    return *std::ranges::find_if(niftiTypes, [&](const NiftiType& type) {
        return type.type == shape.type && type.channels == (areTogether ? shape.channels : 1);
    });
}

/// NIfTI's number for the unit, and what the spacing is multiplied by to be in it.
std::pair<int, double> niftiLengthUnit(const Geometry& geometry) {
    const std::optional<LengthUnit> unit = lengthUnit(geometry.unit);
    if (!unit) return {NIFTI_UNITS_UNKNOWN, 1};
    if (unit->millimetres >= 1000) return {NIFTI_UNITS_METER, unit->millimetres / 1000};
    return unit->millimetres >= 1 ? std::pair(NIFTI_UNITS_MM, unit->millimetres)
                                  : std::pair(NIFTI_UNITS_MICRON, unit->millimetres * 1000);
}

int niftiTimeUnit(const std::string& name) {
    for (const int unit : {NIFTI_UNITS_SEC, NIFTI_UNITS_MSEC, NIFTI_UNITS_USEC, NIFTI_UNITS_HZ,
                           NIFTI_UNITS_PPM, NIFTI_UNITS_RADS})
        if (name == nifti_units_string(unit)) return unit;
    if (name == "sec" || name == "second" || name == "seconds") return NIFTI_UNITS_SEC;
    if (name == "msec" || name == "millisecond" || name == "milliseconds") return NIFTI_UNITS_MSEC;
    return name == "µs" || name == "microsecond" ? NIFTI_UNITS_USEC : NIFTI_UNITS_UNKNOWN;
}

Transform indexToWorld(const Geometry& geometry) {
    const auto& [x, y, z] = geometry.direction;
    return {{x * geometry.spacing.x, y * geometry.spacing.y, z * geometry.spacing.z}, geometry.origin};
}

/// Converts a transform to NIfTI's affine, whose world is RAS.
nifti_dmat44 niftiAffineOf(const Transform& toWorld, double factor) {
    const Transform toRas = Transform::scaling({-factor, -factor, factor}) * toWorld;
    nifti_dmat44 affine{};
    for (int row = 0; row < 3; ++row) {
        for (int axis = 0; axis < 3; ++axis) affine.m[row][axis] = toRas.axes[axis][row];
        affine.m[row][3] = toRas.origin[row];
    }
    return affine;
}

/// Describes a dataset to libnifti, with whatever is still true of the NIfTI header that it was read with.
class NiftiDescription {
public:
    explicit NiftiDescription(const Dataset& dataset)
        : m_dataset(&dataset), m_old(dynamic_cast<const NiftiHeader*>(dataset.fileHeader.get())) {
        describeTexels();
        describeTimes();
        if (dataset.geometry.oriented) describeSpaces();
        describeIntent();
        if (m_old == nullptr) return;
        keepSliceTiming();
        keepExtensions();
    }

    Warnings warnings() const {
        const bool oriented = m_dataset->geometry.oriented;
        Warnings all = lossWarnings(*m_dataset, "NIfTI",
                                    {.direction = oriented,
                                     .origin = oriented,
                                     .unit = image.xyz_units != 0,
                                     .timeUnit = image.time_units != 0,
                                     .channelNames = isComplex(*m_dataset) && image.nu == 1,
                                     .componentAxes = image.intent_code == NIFTI_INTENT_DISPVECT,
                                     .singleTime = image.toffset != 0,
                                     .fileHeader = m_old != nullptr},
                                    guessedStepOf(*m_dataset));
        addOutdated(all, m_outdated);
        return all;
    }

    nifti_image image{};
    std::vector<const NiftiExtension*> extensions;

private:
    void describeTexels() {
        const Dataset& dataset = *m_dataset;
        const Layout& layout = dataset.layout;
        const NiftiType& type = niftiTypeOf(dataset);
        std::tie(image.nx, image.ny, image.nz, image.nt, image.nu, image.nv, image.nw) =
            std::tuple(layout.image.size.x, layout.image.size.y, layout.image.size.z, layout.frames,
                       layout.image.channels / type.channels, layout.layers, 1);
        image.ndim = 3;
        for (int axis = 4; const std::int64_t length : {image.nt, image.nu, image.nv}) {
            if (length > 1) image.ndim = axis;
            ++axis;
        }
        const auto [unit, factor] = niftiLengthUnit(dataset.geometry);
        const Real3 spacing = dataset.geometry.spacing * factor;
        std::tie(image.xyz_units, image.dx, image.dy, image.dz, image.du, image.dv, image.dw) =
            std::tuple(unit, spacing.x, spacing.y, spacing.z, 1, 1, 1);
        image.datatype = type.code;
        image.nbyper = bytesOf(type.type) * type.channels;
        image.scl_slope = dataset.rescale.slope;
        image.scl_inter = dataset.rescale.intercept;
        if (dataset.window)
            std::tie(image.cal_min, image.cal_max) = std::pair(dataset.window->low, dataset.window->high);
        for (const auto& [key, value, portable] : dataset.metadata) {
            if (key == "descrip") value.copy(image.descrip, sizeof image.descrip - 1);
            if (key == "aux_file") value.copy(image.aux_file, sizeof image.aux_file - 1);
        }
    }

    void describeTimes() {
        const Dataset& dataset = *m_dataset;
        image.dt = timeStepOf(dataset).value_or(dataset.layout.frames > 1 ? 0 : 1);
        image.toffset = dataset.frameTimes.empty() ? 0 : dataset.frameTimes.front();
        image.time_units = niftiTimeUnit(dataset.timeUnit);
        if (m_old == nullptr) return;
        // One volume still has the repetition time of its scan, and a unit for the timing of its slices.
        if (dataset.layout.frames == 1) image.dt = m_old->timeStep;
        if (dataset.timeUnit.empty()) image.time_units = m_old->timeUnit;
    }

    /// Sets the sform and the qform. A file's qform may lead to another space than its sform, and follows the
    /// grid through a crop or a resampling. A quaternion cannot hold a shear.
    void describeSpaces() {
        const double factor = niftiLengthUnit(m_dataset->geometry).second;
        Transform toQform = indexToWorld(m_dataset->geometry);
        image.sto_xyz = niftiAffineOf(toQform, factor);
        image.sform_code = image.qform_code = NIFTI_XFORM_SCANNER_ANAT;
        if (m_old != nullptr && m_old->geometry.oriented && !m_dataset->isMoved) {
            image.sform_code = m_old->sformCode > 0 ? m_old->sformCode : m_old->qformCode;
            image.qform_code = m_old->qformCode;
            if (m_old->qform)
                toQform = indexToWorld(*m_old->qform) * indexToWorld(m_old->geometry).inverted() * toQform;
        } else if (m_old != nullptr && m_old->namesSpace()) {
            m_outdated.emplace_back(niftiSpaceSubject);
        }
        Geometry grid;
        for (int axis = 0; axis < 3; ++axis) grid.setStep(axis, toQform.axes[axis]);
        if (grid.isSheared()) image.qform_code = NIFTI_XFORM_UNKNOWN;
        if (image.qform_code > 0)
            nifti_dmat44_to_quatern(niftiAffineOf(toQform, factor), &image.quatern_b, &image.quatern_c,
                                    &image.quatern_d, &image.qoffset_x, &image.qoffset_y, &image.qoffset_z,
                                    &image.dx, &image.dy, &image.dz, &image.qfac);
    }

    /// Whether the input's intent still holds. A vector or a matrix is still one after a filter. A statistic
    /// does not keep its distribution.
    bool keepsOldIntent() const {
        const int code = m_old->intentCode;
        if (isLabelIntent(code) != (m_dataset->kind != ValueKind::Quantity)) return false;
        if (isLabelIntent(code)) return true;
        if (m_old->layout.image.channels != m_dataset->layout.image.channels) return false;
        if (code == NIFTI_INTENT_DISPVECT && m_dataset->geometry.oriented && image.nu > 1)
            return hasRasComponents(*m_dataset);
        if (code >= NIFTI_INTENT_GENMATRIX && code <= NIFTI_INTENT_QUATERNION) return true;
        return !m_dataset->isFiltered && (code != NIFTI_INTENT_NONE || image.nu == 1);
    }

    void describeIntent() {
        if (m_old != nullptr && keepsOldIntent()) {
            image.intent_code = m_old->intentCode;
            std::tie(image.intent_p1, image.intent_p2, image.intent_p3) =
                std::tuple_cat(m_old->intentParameters);
            m_old->intentName.copy(image.intent_name, sizeof image.intent_name - 1);
            return;
        }
        if (m_old != nullptr && m_old->intentCode != NIFTI_INTENT_NONE)
            m_outdated.emplace_back(niftiIntentSubject);
        if (m_dataset->kind != ValueKind::Quantity)
            image.intent_code = NIFTI_INTENT_LABEL;
        else if (image.nu > 1)
            image.intent_code = hasRasComponents(*m_dataset) ? NIFTI_INTENT_DISPVECT : NIFTI_INTENT_VECTOR;
    }

    /// Keeps the slice timing, which holds for as long as every slice is still there.
    void keepSliceTiming() {
        const bool hasAxes =
            !m_dataset->isMoved && m_dataset->geometry.direction == m_old->geometry.direction;
        if (hasAxes) {
            image.freq_dim = DIM_INFO_TO_FREQ_DIM(m_old->dimInfo);
            image.phase_dim = DIM_INFO_TO_PHASE_DIM(m_old->dimInfo);
            image.slice_dim = DIM_INFO_TO_SLICE_DIM(m_old->dimInfo);
        }
        const int axis = image.slice_dim > 0 ? image.slice_dim - 1 : 2;
        if (hasAxes && m_dataset->layout.image.size[axis] == m_old->layout.image.size[axis])
            std::tie(image.slice_code, image.slice_start, image.slice_end, image.slice_duration) =
                std::tuple(m_old->sliceCode, m_old->sliceStart, m_old->sliceEnd, m_old->sliceDuration);
        else if (m_old->timesSlices())
            m_outdated.emplace_back(niftiTimingSubject);
    }

    /// Keeps the extensions that still hold. A comment always holds. Any other extension may describe the
    /// axes, and AFNI's has statistics of the values.
    void keepExtensions() {
        for (const NiftiExtension& extension : m_old->extensions)
            if (extension.code == NIFTI_ECODE_COMMENT ||
                (m_old->hasGridOf(*m_dataset) &&
                 (extension.code != NIFTI_ECODE_AFNI || !m_dataset->isFiltered)))
                extensions.push_back(&extension);
        if (extensions.size() < m_old->extensions.size()) m_outdated.emplace_back(niftiExtensionSubject);
    }

    const Dataset* m_dataset;
    /// The input's header, or null unless the dataset was read from NIfTI.
    const NiftiHeader* m_old;
    std::vector<std::string> m_outdated;
};

template <class Header>
void writeNiftiHeader(Output& output, const NiftiDescription& description, int type,
                      int (*convert)(const nifti_image*, Header*)) {
    std::string extensions;
    for (const NiftiExtension* const extension : description.extensions) {
        constexpr std::size_t alignment = 16;
        const std::size_t size = (extension->data.size() + 8 + alignment - 1) / alignment * alignment;
        const std::array<std::int32_t, 2> head{static_cast<std::int32_t>(size), extension->code};
        extensions.append(reinterpret_cast<const char*>(head.data()), sizeof head).append(extension->data);
        extensions.append(size - sizeof head - extension->data.size(), '\0');
    }
    Header header{};
    nifti_image image = description.image;
    image.nifti_type = type;
    image.iname_offset =
        static_cast<std::int64_t>(sizeof header + sizeof(nifti1_extender) + extensions.size());
    if (convert(&image, &header) != 0) throw BadData("NIfTI cannot describe it.");
    header.pixdim[0] = image.qfac < 0 ? -1 : 1;
    output.writePlain(header);
    output.writePlain(nifti1_extender{{extensions.empty() ? '\0' : '\1'}});
    output.write(extensions);
}

Warnings writeNifti(const Dataset& given, Output& output) {
    const std::optional<Dataset> turned = hasRasComponents(given) ? std::nullopt : withWorldComponents(given);
    const Dataset& dataset = turned ? *turned : given;
    const NiftiDescription description(dataset);
    const nifti_image& image = description.image;
    const bool isCompressed = hasExtension(output.path(), "gz");
    if (isCompressed) output.compress();
    // CIFTI, which has these intents, is NIfTI-2 alone. ITK reads only NIfTI-1.
    const bool isCifti = image.intent_code >= 3000 && image.intent_code < 3100;
    if (std::max({image.nx, image.ny, image.nz, image.nt, image.nu, image.nv}) <= INT16_MAX && !isCifti)
        writeNiftiHeader(output, description, NIFTI_FTYPE_NIFTI1_1, nifti_convert_nim2n1hdr);
    else
        writeNiftiHeader(output, description, NIFTI_FTYPE_NIFTI2_1, nifti_convert_nim2n2hdr);

    if (image.nu == 1)
        output.writeTexels(dataset);
    else
        writeChannelPlanes(dataset, output, isCompressed);
    Warnings warnings = description.warnings();
    if (turned) warnings.push_back({WarningKind::Converted, std::string(turnedComponentsNotice)});
    return warnings;
}

}  // namespace

Writer niftiWriter() {
    return {.extensions = {"nii.gz", "nii"},
            .holdsType = [](ScalarType type) { return type != ScalarType::Float16; },
            .write = writeNifti,
            .holdsScaling =
                [](const Dataset& dataset) {
                    const auto [slope, intercept] = dataset.rescale;
                    return !dataset.fill && static_cast<float>(slope) == slope &&
                           static_cast<float>(intercept) == intercept;
                },
            .statesEvenSpacing = true};
}

}  // namespace texelscope
