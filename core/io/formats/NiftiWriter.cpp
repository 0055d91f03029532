#include <cstring>

#include "core/io/LeftOut.h"
#include "core/io/Output.h"
#include "core/io/formats/Nifti.h"

namespace texelscope {
namespace {

/// Bytes of colour stay together. Any other channels are the fifth axis.
const NiftiType& niftiTypeOf(const Dataset& dataset) {
    const ImageShape& shape = dataset.layout.image;
    const std::int64_t together = dataset.isColour && shape.type == ScalarType::UInt8 &&
                                          (shape.channels == 3 || shape.channels == 4) &&
                                          dataset.storesValues()
                                      ? shape.channels
                                      : 1;
    return *std::ranges::find_if(niftiTypes, [&](const NiftiType& type) {
        return type.type == shape.type && type.channels == together;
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

int niftiTimeUnit(const Dataset& dataset) {
    for (const int unit : {NIFTI_UNITS_SEC, NIFTI_UNITS_MSEC, NIFTI_UNITS_USEC})
        if (dataset.timeUnit == nifti_units_string(unit)) return unit;
    return NIFTI_UNITS_UNKNOWN;
}

/// NIfTI's world is RAS. A quaternion cannot hold a shear, so a sheared grid has the sform alone.
void orientNifti(nifti_image& image, Geometry geometry, double factor) {
    geometry.flipWorld({-1, -1, 1});
    for (int row = 0; row < 3; ++row) {
        for (int axis = 0; axis < 3; ++axis)
            image.sto_xyz.m[row][axis] = geometry.direction[axis][row] * geometry.spacing[axis] * factor;
        image.sto_xyz.m[row][3] = geometry.origin[row] * factor;
    }
    image.sform_code = NIFTI_XFORM_SCANNER_ANAT;
    if (geometry.isSheared()) return;
    image.qform_code = NIFTI_XFORM_SCANNER_ANAT;
    nifti_dmat44_to_quatern(image.sto_xyz, &image.quatern_b, &image.quatern_c, &image.quatern_d,
                            &image.qoffset_x, &image.qoffset_y, &image.qoffset_z, nullptr, nullptr, nullptr,
                            &image.qfac);
}

nifti_image niftiImageOf(const Dataset& dataset) {
    const Layout& layout = dataset.layout;
    const NiftiType& type = niftiTypeOf(dataset);
    const auto [unit, factor] = niftiLengthUnit(dataset.geometry);
    const Real3 spacing = dataset.geometry.spacing * factor;
    nifti_image image{};
    std::tie(image.nx, image.ny, image.nz, image.nt, image.nu, image.nv, image.nw) =
        std::tuple(layout.image.size.x, layout.image.size.y, layout.image.size.z, layout.frames,
                   layout.image.channels / type.channels, layout.layers, 1);
    std::tie(image.dx, image.dy, image.dz, image.dt, image.du, image.dv, image.dw) = std::tuple(
        spacing.x, spacing.y, spacing.z, timeStepOf(dataset).value_or(layout.frames > 1 ? 0 : 1), 1, 1, 1);
    image.ndim = 3;
    for (int axis = 4; const std::int64_t length : {image.nt, image.nu, image.nv}) {
        if (length > 1) image.ndim = axis;
        ++axis;
    }
    image.datatype = type.code;
    image.nbyper = bytesOf(type.type) * type.channels;
    image.scl_slope = dataset.rescale.slope;
    image.scl_inter = dataset.rescale.intercept;
    if (dataset.window)
        std::tie(image.cal_min, image.cal_max) = std::pair(dataset.window->low, dataset.window->high);
    if (image.nu > 1) image.intent_code = NIFTI_INTENT_VECTOR;
    image.xyz_units = unit;
    image.time_units = niftiTimeUnit(dataset);
    image.toffset = dataset.frameTimes.empty() ? 0 : dataset.frameTimes.front();
    if (dataset.geometry.oriented) orientNifti(image, dataset.geometry, factor);
    if (const auto found = std::ranges::find(dataset.metadata, "descrip", &MetadataEntry::key);
        found != dataset.metadata.end())
        found->value.copy(image.descrip, sizeof image.descrip - 1);
    return image;
}

template <class Header>
void writeNiftiHeader(Output& output, nifti_image image, int type,
                      int (*convert)(const nifti_image*, Header*)) {
    Header header{};
    image.nifti_type = type;
    image.iname_offset = sizeof header + sizeof(nifti1_extender);
    if (convert(&image, &header) != 0) throw BadData("NIfTI cannot describe it.");
    output.writePlain(header);
    output.writePlain(nifti1_extender{});
}

Warnings writeNifti(const Dataset& dataset, Output& output) {
    const nifti_image image = niftiImageOf(dataset);
    if (hasExtension(output.path(), "gz")) output.compress();
    if (std::max({image.nx, image.ny, image.nz, image.nt, image.nu, image.nv}) <= INT16_MAX)
        writeNiftiHeader(output, image, NIFTI_FTYPE_NIFTI1_1, nifti_convert_nim2n1hdr);
    else
        writeNiftiHeader(output, image, NIFTI_FTYPE_NIFTI2_1, nifti_convert_nim2n2hdr);

    std::vector<std::byte> one;
    if (image.nu == 1) output.writeTexels(dataset);
    for (std::int64_t index = 0; image.nu > 1 && index < image.nv * image.nu; ++index) {
        std::vector<Subresource> frames = dataset.layout.subresources();
        std::erase_if(frames, [&](const Subresource& each) { return each.layer != index / image.nu; });
        output.forEachSlab(dataset, frames, [&](Bytes slab) {
            one.resize(slab.size() / image.nu);
            for (std::size_t at = 0; at < one.size(); at += image.nbyper)
                std::memcpy(&one[at], &slab[(at * image.nu) + (index % image.nu * image.nbyper)],
                            image.nbyper);
            output.write(one);
        });
    }
    const bool oriented = dataset.geometry.oriented;
    return leftOut(dataset, "NIfTI",
                   {.direction = oriented,
                    .origin = oriented,
                    .unit = image.xyz_units != 0,
                    .timeUnit = image.time_units != 0});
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
