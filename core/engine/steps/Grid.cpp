#include "core/data/geometry/Alignment.h"
#include "core/engine/steps/Warping.h"

#include <fmt/core.h>

#include <numbers>

namespace texelscope {
namespace {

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

/// Gives a dataset texels that are `scale` times as long, from the same corner. Mips stay mips.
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
    if (layout.pyramid.empty()) layout.levels = std::min(layout.levels, layout.fullMipCount());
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

Operation binOperation(const Step& step, const StepSetting& setting) {
    const Int3 block = step.perAxis("size").as<int>();
    if (setting.input->kind != ValueKind::Labels) return BlockMean{block, setting.inputSize};
    // A mean of labels would be another object's label, so a block gives that of its centre.
    IndexMap map;
    for (int axis = 0; axis < 3; ++axis) {
        map.rows[axis][axis] =
            static_cast<double>(std::min<std::int64_t>(block[axis], setting.inputSize[axis]));
        map.offset[axis] = (map.rows[axis][axis] - 1) / 2;
    }
    return NearestWarp{map};
}

/// Whether a step of `resample` asks for one spacing along an axis that has several.
bool evensOut(const Step& step, const Dataset& dataset, int axis) {
    return step.perAxis("spacing")[axis] > 0 && isUneven(dataset, axis);
}

/// Gives an axis its mean step throughout, between the same first and last texels.
void makeEven(Dataset& dataset, int axis) {
    Geometry& geometry = dataset.geometry;
    AxisCoordinates listed = *dataset.coordinates.at(axis);
    Index3 last;
    last[axis] = dataset.layout.image.size[axis] - 1;
    const double first = listed.values.front();
    const double step = (listed.values.back() - first) / static_cast<double>(last[axis]);
    geometry.spacing[axis] = geometry.oriented
                                 ? lengthOf(dataset.worldPositionOf(last) - dataset.worldPositionOf({})) /
                                       static_cast<double>(last[axis])
                                 : std::abs(step) * lengthRatio(listed.unit, geometry.unit);
    for (std::size_t index = 0; index < listed.values.size(); ++index)
        listed.values[index] = first + (step * static_cast<double>(index));
    dataset.coordinates.at(axis) = std::make_shared<const AxisCoordinates>(std::move(listed));
}

/// The place of each texel of an even grid among an uneven axis's own texels.
std::vector<double> placesAlong(const Dataset& input, int axis, std::int64_t count) {
    const std::int64_t length = input.layout.image.size[axis];
    std::vector<double> places(count);
    std::int64_t cell = 0;
    for (std::int64_t index = 0; index < count; ++index) {
        const double steps =
            ((static_cast<double>(index) + 0.5) * static_cast<double>(length) / static_cast<double>(count)) -
            0.5;
        while (cell + 2 < length && stepsAlong(input, axis, cell + 1) <= steps) ++cell;
        const double begin = stepsAlong(input, axis, cell);
        const double width = stepsAlong(input, axis, cell + 1) - begin;
        places[index] = std::clamp(static_cast<double>(cell) + (width > 0 ? (steps - begin) / width : 0),
                                   -0.5, static_cast<double>(length) - 0.5);
    }
    return places;
}

void describeResampled(const Step& step, Dataset& dataset) {
    describeAsInterpolated(step, dataset);
    for (int axis = 0; axis < 3; ++axis) {
        if (!evensOut(step, dataset, axis)) continue;
        makeEven(dataset, axis);
        dropCoarserLevels(dataset.layout);
    }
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
    std::vector<double> places;
    for (int axis = 0; axis < 3; ++axis) {
        map.rows[axis][axis] =
            static_cast<double>(setting.inputSize[axis]) / static_cast<double>(setting.resultSize[axis]);
        map.offset[axis] = (map.rows[axis][axis] - 1) / 2;
        if (!evensOut(step, *setting.input, axis)) continue;
        map.offset[axis] = 0;
        map.firstPlace[axis] = static_cast<int>(places.size());
        std::ranges::copy(placesAlong(*setting.input, axis, setting.resultSize[axis]),
                          std::back_inserter(places));
    }
    return warpBy(map, step, setting, borderOf(step), std::move(places));
}

Real3 turnedAbout(int axis, double degrees, Real3 point) {
    const double radians = degrees * std::numbers::pi / 180;
    const double across = point[(axis + 1) % 3];
    const double up = point[(axis + 2) % 3];
    point[(axis + 1) % 3] = (std::cos(radians) * across) - (std::sin(radians) * up);
    point[(axis + 2) % 3] = (std::sin(radians) * across) + (std::cos(radians) * up);
    return point;
}

/// The index map of a rotation. A texel of the result is read from where the rotation would bring it from. A
/// picture rotates about its own axes.
IndexMap rotationMap(const Step& step, const StepSetting& setting) {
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
    return map;
}

void describeRotated(const Step& step, Dataset& dataset) {
    describeAsInterpolated(step, dataset);
    dataset.isMoved = true;
    const Index3& size = dataset.layout.image.size;
    const IndexMap map = rotationMap(step, {size, size, dataset.geometry});
    for (int axis = 0; axis < 3; ++axis)
        if (isUneven(dataset, axis) && std::abs(map.rows[axis][axis] - 1) > 1e-9)
            throw Error(fmt::format(
                "rotate needs evenly spaced texels, and those of {} are uneven along {}. Put the step "
                "resample:spacing= before it.",
                dataset.name, "xyz"[axis]));
}

Operation rotateOperation(const Step& step, const StepSetting& setting) {
    return warpBy(rotationMap(step, setting), step, setting, borderOf(step));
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
         .build = SimpleStep{describeBinned, binOperation}},
        {.name = "resample",
         .title = "Resample",
         .summary = "Covers the same space with another grid",
         .parameters = withInterpolation(
             {{"size",
               "Size",
               "The texels along each axis; 0 keeps them",
               Real3{},
               {0, maxAxisLength},
               {},
               Parameter::Scale::Whole},
              {.key = "spacing",
               .label = "Spacing",
               .help = "Or else the distance between them, in the data's unit or another; 0 keeps it",
               .initial = Real3{},
               .allowed = {0, 1e30},
               .meaning = Parameter::Meaning::WorldLength}}),
         .build = warpingStep({describeResampled, resampleOperation}),
         .check =
             [](const Step& step) {
                 if (step.perAxis("size") != Real3{} && step.argument("spacing") != Argument(Real3{}))
                     throw Error("give size or spacing, and leave the other at 0.");
             }},
        {"rotate", "Rotate", "Turns about the centre in physical space, about x, then y, then z",
         withInterpolation({angleParameter("x"), angleParameter("y"), angleParameter("z")}),
         warpingStep({describeRotated, rotateOperation})},
        regridFilter(),
    };
}

SharedNode blockMeansOf(const SharedNode& image, const Index3& block) {
    static const auto filter =
        std::make_shared<const Filter>(Filter{"means", "Bin", "", {sizeParameter(1, 1, 1)}});
    Step step(filter);
    step.arguments = {block.as<double>()};
    const auto operation = [block](const Step&, const StepSetting& setting) {
        return BlockMean{block.as<int>(), setting.inputSize, {}, setting.input->kind != ValueKind::Quantity};
    };
    return SimpleStep{describeBinned, operation}(step, image);
}

}  // namespace texelscope
