#include "core/engine/filters/Common.h"

#include <fmt/core.h>

#include <bit>
#include <numbers>

namespace texelscope {
namespace {

/// A spline's prefilter never ends, but beyond this its weights are under 1e-7.
constexpr int prefilterRadius = 12;

/// Beyond a clamped or filled edge, the coefficients only settle after a while, so they get a margin.
int splineMargin(const Step& step, std::int64_t length) {
    const Address mode = borderOf(step).mode;
    return length > 1 && (mode == Address::Clamp || mode == Address::Border) ? prefilterRadius : 0;
}

void describeCoefficients(const Step& step, Dataset& dataset) {
    describeAsFloats(step, dataset);
    Layout& layout = dataset.layout;
    std::vector<Index3> sizes;
    for (std::int64_t level = 0; level < layout.levels; ++level) {
        Index3& size = sizes.emplace_back(layout.imageAt(level).size);
        for (int axis = 0; axis < 3; ++axis) size[axis] += std::int64_t{2} * splineMargin(step, size[axis]);
    }
    layout.image.size = sizes.front();
    layout.pyramid = sizes;
}

Operation prefilterOperation(const Step& step, const StepSetting& setting) {
    constexpr double side = (2 * prefilterRadius) + 1;
    Convolution convolution{windowOf({side, side, side}, setting), borderOf(step)};
    for (int axis = 0; axis < 3; ++axis) {
        const int radius = convolution.window.before[axis];
        for (int tap = -radius; tap <= radius; ++tap)
            convolution.weights[axis].push_back(
                radius == 0 ? 1
                            : static_cast<float>(std::numbers::sqrt3 *
                                                 std::pow(std::numbers::sqrt3 - 2, std::abs(tap))));
        convolution.window.before[axis] += splineMargin(step, setting.inputSize[axis]);
    }
    return convolution;
}

Interpolation interpolationOf(const Step& step) {
    return static_cast<Interpolation>(step.choice("interpolation"));
}

/// A step of its own, so that it is kept while an angle or a size is edited.
std::optional<Step> prefilterFor(const Step& step) {
    static const auto filter = std::make_shared<const Filter>(
        Filter{"spline", "Spline", "", withBorder({}), describeCoefficients, prefilterOperation});
    return interpolationOf(step) == Interpolation::Cubic ? std::optional(Step(filter, step)) : std::nullopt;
}

std::vector<Parameter> withInterpolation(std::vector<Parameter> own) {
    own.push_back({.key = "interpolation",
                   .label = "Filter",
                   .help = "How values between texels are found",
                   .initial = static_cast<std::size_t>(Interpolation::Linear),
                   .choices = interpolationNames});
    return withBorder(std::move(own));
}

Operation warpBy(IndexMap map, const Step& step, const StepSetting& setting) {
    const bool isCubic = interpolationOf(step) == Interpolation::Cubic;
    for (int axis = 0; axis < 3; ++axis) {
        if (isCubic) map.offset[axis] += splineMargin(step, setting.inputSize[axis]);
        if (setting.inputSize[axis] > 1) continue;
        map.rows[axis] = {};
        map.offset[axis] = 0;
    }
    if (isCubic) return SplineWarp{map, borderOf(step), setting.inputSize};
    return Warp{map, borderOf(step), interpolationOf(step) == Interpolation::Linear};
}

/// The listed coordinates of texels that are `scale` times as long.
SharedCoordinates regridded(const AxisCoordinates& listed, std::int64_t length, double scale) {
    auto result = std::make_shared<AxisCoordinates>(AxisCoordinates{listed.name, listed.unit, {}});
    for (std::int64_t index = 0; index < length; ++index) {
        const double place = ((static_cast<double>(index) + 0.5) * scale) - 0.5;
        const auto first =
            std::clamp<std::int64_t>(std::llround(std::floor(place)), 0, std::ssize(listed.values) - 2);
        result->values.push_back(
            std::lerp(listed.values[first], listed.values[first + 1], place - static_cast<double>(first)));
    }
    return result;
}

/// Gives it texels that are `scale` times as long, from the same corner. Mips stay mips.
void regrid(Dataset& dataset, const Real3& scale, const std::function<std::int64_t(double)>& rounded) {
    Layout& layout = dataset.layout;
    const auto resize = [&](Index3& size) {
        for (int axis = 0; axis < 3; ++axis) {
            const double length = static_cast<double>(size[axis]) / scale[axis];
            if (length > maxAxisLength)
                throw Error(fmt::format("The result would have {:.0f} texels along {}, and the limit is {}.",
                                        length, "xyz"[axis], maxAxisLength));
            size[axis] = std::max<std::int64_t>(rounded(length), 1);
        }
    };
    resize(layout.image.size);
    std::ranges::for_each(layout.pyramid, resize);
    const Index3& size = layout.image.size;
    if (layout.pyramid.empty())
        layout.levels = std::min<std::int64_t>(
            layout.levels, std::bit_width(static_cast<std::uint64_t>(std::max({size.x, size.y, size.z}))));
    layout.checkedBytes();

    Geometry& geometry = dataset.geometry;
    geometry.origin = geometry.worldPosition((scale - Real3{1, 1, 1}) * 0.5);
    for (int axis = 0; axis < 3; ++axis) {
        if (scale[axis] == 1) continue;
        geometry.spacing[axis] *= scale[axis];
        geometry.spacingAssumed = false;
        if (SharedCoordinates& listed = dataset.coordinates.at(axis))
            listed = regridded(*listed, size[axis], scale[axis]);
    }
}

void describeBinned(const Step& step, Dataset& dataset) {
    describeAsStored(step, dataset);
    Real3 block = step.perAxis("size");
    for (int axis = 0; axis < 3; ++axis)
        block[axis] = std::min(block[axis], static_cast<double>(dataset.layout.image.size[axis]));
    regrid(dataset, block, [](double length) { return std::llround(std::ceil(length)); });
}

void describeResampled(const Step& step, Dataset& dataset) {
    describeAsFloats(step, dataset);
    Real3 scale{1, 1, 1};
    for (int axis = 0; axis < 3; ++axis) {
        const auto length = static_cast<double>(dataset.layout.image.size[axis]);
        const double spacing = step.perAxis("spacing")[axis];
        const double wanted =
            spacing > 0 ? std::max(std::rint(length * dataset.geometry.spacing[axis] / spacing), 1.0)
                        : step.perAxis("size")[axis];
        if (length > 1 && wanted > 0) scale[axis] = length / wanted;
    }
    regrid(dataset, scale, [](double length) { return std::llround(length); });
}

Operation resampleOperation(const Step& step, const StepSetting& setting) {
    IndexMap map;
    for (int axis = 0; axis < 3; ++axis) {
        map.rows[axis][axis] =
            static_cast<double>(setting.inputSize[axis]) / static_cast<double>(setting.resultSize[axis]);
        map.offset[axis] = (map.rows[axis][axis] - 1) / 2;
    }
    return warpBy(map, step, setting);
}

Real3 turnedAbout(int axis, double degrees, Real3 point) {
    const double radians = degrees * std::numbers::pi / 180;
    const double across = point[(axis + 1) % 3];
    const double up = point[(axis + 2) % 3];
    point[(axis + 1) % 3] = (std::cos(radians) * across) - (std::sin(radians) * up);
    point[(axis + 2) % 3] = (std::sin(radians) * across) + (std::cos(radians) * up);
    return point;
}

void describeRotated(const Step& step, Dataset& dataset) {
    describeAsFloats(step, dataset);
    dataset.isMoved = true;
}

/// A texel of the result is read from where the rotation would bring it from. A picture turns about its own
/// axes.
Operation rotateOperation(const Step& step, const StepSetting& setting) {
    const Vector3<Real3> direction =
        setting.inputSize.z > 1 ? setting.geometry.direction : Geometry().direction;
    Vector3<Real3> steps;
    for (int axis = 0; axis < 3; ++axis) steps[axis] = direction[axis] * setting.geometry.spacing[axis];
    const Real3 centre = (setting.inputSize.as<double>() - Real3{1, 1, 1}) * 0.5;
    IndexMap map;
    for (int axis = 0; axis < 3; ++axis) {
        const Real3 normal = steps[(axis + 1) % 3].cross(steps[(axis + 2) % 3]);
        for (int own = 0; own < 3; ++own) {
            const Real3 from =
                turnedAbout(0, -step.number("x"),
                            turnedAbout(1, -step.number("y"), turnedAbout(2, -step.number("z"), steps[own])));
            map.rows[axis][own] = normal.dot(from) / normal.dot(steps[axis]);
        }
        map.offset[axis] = centre[axis] - map.rows[axis].dot(centre);
    }
    return warpBy(map, step, setting);
}

Parameter angleParameter(const std::string& axis) {
    return {axis, "About " + axis, fmt::format("Degrees about {}", axis),
            0.0,  {-360, 360},     ValueRange{-180, 180}};
}

}  // namespace

std::vector<Filter> gridFilters() {
    return {
        {.name = "bin",
         .title = "Bin",
         .summary = "Shrinks without aliasing, by taking the mean of each block",
         .parameters = {sizeParameter(2, 256, 8)},
         .describe = describeBinned,
         .operation =
             [](const Step& step, const StepSetting& setting) {
                 return BlockMean{step.perAxis("size").as<int>(), setting.inputSize};
             },
         .regrids = true},
        {.name = "resample",
         .title = "Resample",
         .summary = "Covers the same space with another grid",
         .parameters =
             withInterpolation({{"size",
                                 "Size",
                                 "The texels along each axis; 0 keeps them",
                                 Real3{},
                                 {0, maxAxisLength},
                                 {},
                                 Parameter::Scale::Whole},
                                {"spacing",
                                 "Spacing",
                                 "Or else the distance between them, in the data's unit; 0 keeps it",
                                 Real3{},
                                 {0, 1e30}}}),
         .describe = describeResampled,
         .operation = resampleOperation,
         .preparation = prefilterFor,
         .check =
             [](const Step& step) {
                 if (step.perAxis("size") != Real3{} && step.perAxis("spacing") != Real3{})
                     throw Error("give size or spacing, and leave the other at 0.");
             },
         .regrids = true},
        {"rotate", "Rotate", "Turns about the centre in physical space, about x, then y, then z",
         withInterpolation({angleParameter("x"), angleParameter("y"), angleParameter("z")}), describeRotated,
         rotateOperation, prefilterFor},
    };
}

}  // namespace texelscope
