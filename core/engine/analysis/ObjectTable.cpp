#include "core/engine/analysis/ObjectTable.h"
#include "core/base/Errors.h"
#include "core/engine/graph/Graph.h"
#include "core/engine/steps/Combining.h"
#include <Imath/ImathMatrixAlgo.h>
#include <fmt/format.h>
#include <numbers>

namespace texelscope {
namespace {

int dimensionsOfObjects(const Index3& size) {
    return size.x > 1 && size.y > 1 && size.z > 1 ? 3 : 2;
}

/// The volume of a texel, or its area in the plane of a picture.
double texelVolumeOf(const Transform& toWorld, const Index3& size) {
    const auto& [x, y, z] = toWorld.axes;
    if (dimensionsOfObjects(size) == 3) return std::abs(x.cross(y).dot(z));
    if (size.z == 1) return lengthOf(x.cross(y));
    return lengthOf(z.cross(size.y == 1 ? x : y));
}

/// The covariance of an object's indices. The sums are moved to a texel near its centre first, which is exact
/// even if they have wrapped round.
Imath::M33d covarianceOf(const ShapeSums& shape) {
    Imath::M33d covariance;
    const auto count = static_cast<double>(shape.count);
    for (int product = 0; product < 6; ++product) {
        const int first = ShapeSums::firstAxisOf(product);
        const int second = ShapeSums::secondAxisOf(product);
        const auto [one, oneRest] =
            std::pair(shape.sums.at(first) / shape.count, shape.sums.at(first) % shape.count);
        const auto [other, otherRest] =
            std::pair(shape.sums.at(second) / shape.count, shape.sums.at(second) % shape.count);
        const auto moved = static_cast<std::int64_t>(shape.products.at(product) -
                                                     (one * shape.sums.at(second)) - (other * oneRest));
        covariance[first][second] = covariance[second][first] =
            (static_cast<double>(moved) -
             (static_cast<double>(oneRest) * static_cast<double>(otherRest) / count)) /
            count;
    }
    return covariance;
}

}  // namespace

MeasuredImages MeasuredImages::of(const SharedNode& labels, const SharedNode& values,
                                  const Subresource& image) {
    if (const std::int64_t channels = labels->layout().image.channels; channels > 1)
        throw Error(fmt::format("the labels have {} channels, and need one. Pick it with the step channel, "
                                "or number their colours with calc:expr=v[0]+256*v[1]+65536*v[2].",
                                channels));
    const ImageRequest wanted(labels, image);
    if (!values) return {wanted.imageOf(labels)};
    return {wanted.imageOf(labels), wanted.imageOf(fittedTo({"the labels", labels}, {"the values", values}))};
}

std::int64_t MeasuredImages::frames() const {
    return std::max(labels.node->layout().frames, values ? values->node->layout().frames : 1);
}

MeasuredImages MeasuredImages::atFrame(std::int64_t frame) const {
    const auto at = [frame](ImageRequest image) {
        image.subresource.frame = frame;
        return image.imageOf(image.node);
    };
    return {at(labels), values ? std::optional(at(*values)) : std::nullopt};
}

SharedNode imageUnderObjects(const Graph& graph) {
    const Dataset& objects = graph.result()->description();
    for (std::size_t step = 0; step < graph.stepCount(); ++step) {
        const SharedNode& image =
            step == 0 ? graph.named().find(firstInputName)->second : graph.resultOf(step - 1);
        const Dataset& own = image->description();
        if ((step == 0 || own.kind == ValueKind::Quantity) &&
            own.layout.image.size == objects.layout.image.size && own.geometry == objects.geometry &&
            own.isMoved == objects.isMoved && own.layout.frames == objects.layout.frames)
            return image;
    }
    return nullptr;
}

std::string ObjectTable::Column::heading() const {
    return unit.empty() ? name : fmt::format("{} ({})", name, unit);
}

ObjectTable ObjectTable::of(DeviceContext& context, const MeasuredImages& images, const Task& task) {
    if (images.values && images.values->shape().size != images.labels.shape().size)
        throw Error("the values do not have the level of the labels.");
    return {images, images.survey().sums(context, task)};
}

ObjectTable::ObjectTable(const MeasuredImages& images, ObjectSums sums)
    : m_sums(std::move(sums)), m_size(images.labels.shape().size), m_dimensions(dimensionsOfObjects(m_size)),
      m_hasUnsignedLabels(images.labels.described().valueType() == ScalarType::UInt64),
      m_grid(images.labels.described()) {
    const Dataset& labels = images.labels.described();
    const Geometry geometry = evenGeometry(labels);
    const Real3 block = labels.layout.image.size.as<double>() / m_size.as<double>();
    m_toWorld = Transform{geometry.direction, geometry.worldPosition((block - Real3{1, 1, 1}) / 2)} *
                Transform::scaling(geometry.spacing * block);
    m_texelVolume = texelVolumeOf(m_toWorld, m_size);
    m_unit = geometry.spacingAssumed ? "texels" : unitSymbol(geometry.unit);
    addShapeColumns();
    if (!images.values) return;
    m_channelNames = images.values->described().channelNames;
    m_valueType = images.values->described().valueType();
    addValueColumns(images.values->described().valueUnit);
}

std::optional<std::size_t> ObjectTable::rowOf(const Number& label) const {
    if (!(std::abs(toDouble(label)) <= 0x1p64)) return std::nullopt;
    const std::uint64_t bits = std::visit(
        []<class T>(T own) {
            return static_cast<std::uint64_t>(
                static_cast<std::conditional_t<std::is_unsigned_v<T>, T, std::int64_t>>(own));
        },
        label);
    const std::uint64_t flip = m_hasUnsignedLabels ? 0 : std::uint64_t{1} << 63U;
    const auto found = std::ranges::lower_bound(
        m_sums.shapes, bits ^ flip, {}, [flip](const ShapeSums& shape) { return shape.label ^ flip; });
    if (found == m_sums.shapes.end() || found->label != bits) return std::nullopt;
    return found - m_sums.shapes.begin();
}

Number ObjectTable::labelOf(std::size_t row) const {
    return m_hasUnsignedLabels ? Number(labelBitsOf(row))
                               : Number(static_cast<std::int64_t>(labelBitsOf(row)));
}

double ObjectTable::volumeOf(std::size_t row) const {
    const ShapeSums& shape = m_sums.shapes[row];
    return m_texelVolume * (shape.weight > 0 ? static_cast<double>(shape.weight) / ShapeSums::unitWeight
                                             : static_cast<double>(shape.count));
}

Real3 ObjectTable::centroidOf(std::size_t row) const {
    const auto [x, y, z] = m_sums.shapes[row].sums;
    return Vector3<std::uint64_t>{x, y, z}.as<double>() / static_cast<double>(countOf(row));
}

Real3 ObjectTable::positionOf(std::size_t row) const {
    constexpr Real3 half{0.5, 0.5, 0.5};
    return m_toWorld(m_grid == UnevenGrid() ? centroidOf(row)
                                            : m_grid.even(centroidOf(row) + half, m_size) - half);
}

Region ObjectTable::boxOf(std::size_t row) const {
    return {m_sums.shapes[row].first.as<std::int64_t>(),
            m_sums.shapes[row].last.as<std::int64_t>() + Index3{1, 1, 1}};
}

double ObjectTable::diameterOf(std::size_t row) const {
    const double ratio = volumeOf(row) / std::numbers::pi;
    return m_dimensions == 3 ? std::cbrt(6 * ratio) : std::sqrt(4 * ratio);
}

Real3 ObjectTable::axesOf(std::size_t row) const {
    const auto& [x, y, z] = m_toWorld.axes;
    const Imath::M33d steps(x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z);
    Imath::M33d covariance = steps.transposed() * covarianceOf(m_sums.shapes[row]) * steps;
    Imath::V3d variances;
    Imath::M33d directions;
    Imath::jacobiEigenSolver(covariance, variances, directions);
    std::array lengths{variances.x, variances.y, variances.z};
    std::ranges::sort(lengths, std::greater());
    // The variance along a semi-axis r is r² / 5 in an ellipsoid, and r² / 4 in an ellipse.
    for (double& length : lengths) length = 2 * std::sqrt((m_dimensions + 2) * std::max(length, 0.0));
    return {lengths[0], lengths[1], m_dimensions == 3 ? lengths[2] : 0};
}

Number ObjectTable::asValue(double extreme) const {
    const bool isExact = !std::isnan(extreme) && (isFloat(m_valueType) || std::abs(extreme) < 0x1p53);
    return isExact ? numberOfType(m_valueType, extreme) : Number(extreme);
}

std::string ObjectTable::volumeUnit() const {
    if (m_unit.empty() || m_unit == "texels") return m_unit;
    return m_unit + (m_dimensions == 3 ? "³" : "²");
}

double ObjectTable::totalVolume() const {
    double total = 0;
    for (std::size_t row = 0; row < rows(); ++row) total += volumeOf(row);
    return total;
}

void ObjectTable::addShapeColumns() {
    const auto addEach = [this](std::string_view name, const std::string& unit, bool isOfWorld,
                                auto vectorOf) {
        for (int axis = 0; axis < 3; ++axis) {
            const auto reaches = [&](int own) {
                return m_size[own] > 1 && (isOfWorld ? m_toWorld.axes[own][axis] != 0 : own == axis);
            };
            if (!reaches(0) && !reaches(1) && !reaches(2) && (!isOfWorld || m_toWorld.origin[axis] == 0))
                continue;
            m_columns.push_back({fmt::format("{} {}", name, "xyz"[axis]), unit,
                                 [=](const ObjectTable& table, std::size_t row) {
                                     return Number(std::invoke(vectorOf, table, row)[axis]);
                                 }});
        }
    };
    m_columns = {{"label", {}, &ObjectTable::labelOf},
                 {"count", {}, &ObjectTable::countOf},
                 {m_dimensions == 3 ? "volume" : "area", volumeUnit(), &ObjectTable::volumeOf},
                 {"diameter", m_unit, &ObjectTable::diameterOf}};
    const std::array axisNames{"major axis", m_dimensions == 3 ? "middle axis" : "minor axis", "minor axis"};
    for (int axis = 0; axis < m_dimensions; ++axis)
        m_columns.push_back({axisNames.at(axis), m_unit, [axis](const ObjectTable& table, std::size_t row) {
                                 return table.axesOf(row)[axis];
                             }});
    addEach("centroid", {}, false, &ObjectTable::centroidOf);
    addEach("position", m_unit, true, &ObjectTable::positionOf);
    addEach("box start", {}, false,
            [](const ObjectTable& table, std::size_t row) { return table.boxOf(row).begin; });
    addEach("box end", {}, false,
            [](const ObjectTable& table, std::size_t row) { return table.boxOf(row).end; });
    m_columns.push_back({"touches edge", {}, [](const ObjectTable& table, std::size_t row) {
                             return std::int64_t{table.touchesEdge(row) ? 1 : 0};
                         }});
}

/// The values come right after the sizes, since they are wanted more often than places are.
void ObjectTable::addValueColumns(const std::string& unit) {
    std::vector<Column> columns;
    for (std::size_t channel = 0; channel < m_channelNames.size(); ++channel) {
        const std::string& name = m_channelNames[channel];
        const std::string prefix =
            m_channelNames.size() == 1
                ? ""
                : fmt::format(std::ranges::count(m_channelNames, name) > 1 ? fmt::runtime("{} {} ")
                                                                           : fmt::runtime("{} "),
                              name, channel);
        for (const auto& [noun, member] : {std::pair("mean", &ValueSummary::mean),
                                           {"std", &ValueSummary::deviation},
                                           {"min", &ValueSummary::minimum},
                                           {"max", &ValueSummary::maximum},
                                           {"sum", &ValueSummary::sum}})
            columns.push_back(
                {prefix + noun, unit, [channel, member = member](const ObjectTable& table, std::size_t row) {
                     const double value = table.valuesOf(row, channel).*member;
                     return member == &ValueSummary::minimum || member == &ValueSummary::maximum
                                ? table.asValue(value)
                                : Number(value);
                 }});
    }
    m_columns.insert(m_columns.begin() + 4, columns.begin(), columns.end());
}

}  // namespace texelscope
