#include "core/base/Errors.h"
#include "core/data/geometry/Alignment.h"
#include "core/data/sources/Conversion.h"
#include "core/engine/graph/Formula.h"
#include "core/engine/steps/Warping.h"
#include <fmt/format.h>

namespace texelscope {
namespace {

/// From a dataset's indices to the world, in another's unit.
Transform indicesToWorld(const Geometry& geometry, const Geometry& measure) {
    const double ratio = lengthRatio(geometry.unit, measure.unit);
    return Transform::scaling({ratio, ratio, ratio}) * Transform{geometry.direction, geometry.origin} *
           Transform::scaling(geometry.spacing);
}

IndexMap mapBetween(const Dataset& grid, const Dataset& input) {
    const Transform indices = indicesToWorld(input.geometry, input.geometry).inverted() *
                              indicesToWorld(grid.geometry, input.geometry);
    IndexMap map{.offset = indices.origin};
    for (int axis = 0; axis < 3; ++axis)
        for (int own = 0; own < 3; ++own) map.rows[axis][own] = indices.axes[own][axis];
    // Two pictures lie in one plane, unless they are slices of a patient.
    if (grid.layout.image.size.z == 1 && input.layout.image.size.z == 1 &&
        !(grid.geometry.oriented && input.geometry.oriented)) {
        map.rows.z = {};
        map.offset.z = 0;
    }
    return map;
}

Operation boundedWarp(const IndexMap& map, const Step& step, const StepSetting& setting) {
    const Operation warp = warpBy(map, step, setting, {Address::Clamp, step.number("fill")});
    if (const auto* const nearest = std::get_if<NearestWarp>(&warp))
        return Bounded<NearestWarp>{*nearest, {map, setting.inputSize}};
    if (const auto* const linear = std::get_if<Warp>(&warp))
        return Bounded<Warp>{*linear, {map, setting.inputSize}};
    return Bounded<SplineWarp>{std::get<SplineWarp>(warp), {map, setting.inputSize}};
}

/// Whether any texel of a grid may lie inside the input.
bool reachesInput(const IndexMap& map, const Dataset& grid, const Dataset& input) {
    return !map.inputsOf(grid.layout.image.region(), 0, 1).intersected(input.layout.image.region()).empty();
}

bool canHold(const Dataset& dataset, double value) {
    const ScalarTraits& type = traitsOf(dataset.layout.image.type);
    if (type.kind == ScalarKind::Float) return true;
    const double stored = (value - dataset.rescale.intercept) / dataset.rescale.slope;
    const double count = std::ldexp(1, 8 * type.bytes);
    const double lowest = type.kind == ScalarKind::Signed ? -count / 2 : 0;
    return stored == std::rint(stored) && stored >= lowest && stored < lowest + count;
}

/// The values of an image as floats that hold each of them.
SharedNode asExactFloats(const SharedNode& input) {
    Dataset description = input->description();
    makeFloats(description);
    if (needsDoubles(input->description())) description.layout.image.type = ScalarType::Float64;
    return pointNode("As Floats", input, std::move(description), input->derivation(), {loadTerm(input)});
}

SharedNode buildRegrid(const Step& step, const SharedNode& input, const NamedNodes& named) {
    const Dataset& grid = named.at(step.word("like"))->description();
    const Dataset& own = input->description();
    for (const Dataset* const dataset : {&own, &grid})
        for (int axis = 0; axis < 3; ++axis) {
            if (!isUneven(*dataset, axis)) continue;
            if (const GridRelation relation = relationOf(own, grid);
                relation == GridRelation::Same || relation == GridRelation::Reordered)
                return reorderedLike(input, grid);
            throw Error(fmt::format("regrid needs evenly spaced texels, and those of {} are uneven along {}. "
                                    "Even them out with the step resample:spacing=.",
                                    dataset->name, "xyz"[axis]));
        }

    if (interpolationOf(step, own) == Interpolation::Nearest && !canHold(own, step.number("fill"))) {
        Step nearest = step;
        nearest.arguments.at(1) = static_cast<std::size_t>(Interpolation::Nearest);
        return buildRegrid(nearest, asExactFloats(input), named);
    }

    const IndexMap map = mapBetween(grid, own);
    const auto describe = [&](const Step&, Dataset& dataset) {
        if (!reachesInput(map, grid, own))
            dataset.warnings.push_back(
                {WarningKind::Assumed, fmt::format("{} lies wholly outside the grid of {}, so regrid gives "
                                                   "only its fill. Compare their origins and units.",
                                                   own.name, grid.name)});
        describeAsInterpolated(step, dataset);
        dropCoarserLevels(dataset.layout);
        dataset.layout.image.size = grid.layout.image.size;
        dataset.geometry = grid.geometry;
        dataset.coordinates = grid.coordinates;
        dataset.layout.checkedBytes();
    };
    return SimpleStep{describe, std::bind_front(boundedWarp, map)}.over(step, input,
                                                                        preparedForWarp(step, input, {}));
}

}  // namespace

Filter regridFilter() {
    return {"regrid",
            "Regrid",
            "Resamples onto the grid of another image, by position in the world",
            {{.key = "like",
              .label = "Like",
              .help = "The image whose grid the result gets",
              .initial = std::string(firstInputName),
              .meaning = Parameter::Meaning::ImageName},
             interpolationParameter(),
             {.key = "fill",
              .label = "Fill",
              .help = "The value where the input does not reach, which may be nan",
              .initial = 0.0,
              .allowed = {-1e38, 1e38},
              .meaning = Parameter::Meaning::NumberOrNan}},
            buildRegrid};
}

}  // namespace texelscope
