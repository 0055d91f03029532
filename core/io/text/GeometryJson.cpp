#include "core/io/text/GeometryJson.h"

#include "core/base/Errors.h"

namespace texelscope {
namespace {

using Triple = std::array<double, 3>;

Triple tripleOf(const Real3& vector) {
    return {vector.x, vector.y, vector.z};
}

Real3 vectorOf(const Triple& triple) {
    return {triple[0], triple[1], triple[2]};
}

}  // namespace

Json jsonOf(const Geometry& geometry) {
    const auto& [x, y, z] = geometry.direction;
    return {{"spacing", tripleOf(geometry.spacing)},
            {"origin", tripleOf(geometry.origin)},
            {"direction", {tripleOf(x), tripleOf(y), tripleOf(z)}},
            {"unit", geometry.unit},
            {"oriented", geometry.oriented},
            {"y_up", geometry.yUp},
            {"z_up", geometry.zUp},
            {"stands_on_y", geometry.standsOnY},
            {"spacing_assumed", geometry.spacingAssumed},
            {"origin_assumed", geometry.originAssumed}};
}

Geometry geometryIn(const nlohmann::json& object) {
    Geometry geometry{.spacing = vectorOf(object.value("spacing", Triple{1, 1, 1})),
                      .origin = vectorOf(object.value("origin", Triple{})),
                      .unit = object.value("unit", ""),
                      .oriented = object.value("oriented", false),
                      .spacingAssumed = object.value("spacing_assumed", !object.contains("spacing")),
                      .originAssumed = object.value("origin_assumed", !object.contains("origin")),
                      .yUp = object.value("y_up", false),
                      .zUp = object.value("z_up", false),
                      .standsOnY = object.value("stands_on_y", false)};
    for (int axis = 0; axis < 3; ++axis) {
        if (object.contains("direction"))
            geometry.direction[axis] = vectorOf(object.at("direction").at(axis));
        if (geometry.spacing[axis] < 1e-30 || geometry.spacing[axis] > 1e30 ||
            std::abs(geometry.origin[axis]) > 1e30)
            throw BadData("its spacing should be positive, and its origin finite.");
        if (std::abs(geometry.direction[axis].dot(geometry.direction[axis]) - 1) > 1e-3)
            throw BadData("each of its directions should have the length 1.");
    }
    const auto& [x, y, z] = geometry.direction;
    if (std::abs(x.dot(y.cross(z))) < 1e-6) throw BadData("its directions lie in one plane.");
    return geometry;
}

}  // namespace texelscope
