#include "core/data/sources/Combined.h"

#include "core/base/Text.h"
#include "core/data/VisitScalar.h"
#include "core/data/geometry/Affine.h"
#include "core/data/geometry/Units.h"
#include "core/data/sources/Conversion.h"

#include <fmt/ranges.h>
#include <map>
#include <set>
#include <tbb/parallel_for.h>

namespace texelscope {
namespace {

struct Component {
    std::shared_ptr<const Source> source;
    /// A staggered component is averaged from two neighbours along `axis`. `first` is the offset of the first
    /// neighbour.
    int axis = 0;
    std::optional<std::int64_t> first;
    std::int64_t length = 0;
};

template <class T>
class CombinedSource final : public Source {
public:
    explicit CombinedSource(std::vector<Component> components) : m_components(std::move(components)) {}

    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override {
        for (std::int64_t channel = 0; channel < std::ssize(m_components); ++channel) {
            const Component& component = m_components[channel];
            const auto ownTexel = [&](Index3 texel, int side) {
                if (component.first)
                    texel[component.axis] = std::clamp<std::int64_t>(
                        texel[component.axis] + *component.first + side, 0, component.length - 1);
                return texel;
            };
            const Index3 one{1, 1, 1};
            const Region own{ownTexel(region.begin, 0), ownTexel(region.end - one, 1) + one};
            std::vector<T> values(own.texels());
            component.source->read(subresource, own, std::as_writable_bytes(std::span(values)));
            tbb::parallel_for(std::int64_t{0}, region.size().y * region.size().z, [&](std::int64_t row) {
                Index3 texel = region.begin + Index3{0, row % region.size().y, row / region.size().y};
                for (; texel.x < region.end.x; ++texel.x) {
                    const T value = values[own.offsetOf(ownTexel(texel, 0))];
                    storeScalar<T>(out.data(), (region.offsetOf(texel) * std::ssize(m_components)) + channel,
                                   component.first ? (value + values[own.offsetOf(ownTexel(texel, 1))]) / 2
                                                   : value);
                }
            });
        }
    }

    void prepare(const Task& task) const override {
        for (const Component& component : m_components) component.source->prepare(task);
    }

    bool isSequential() const override { return m_components.front().source->isSequential(); }
    Index3 chunkSize() const override { return m_components.front().source->chunkSize(); }

private:
    std::vector<Component> m_components;
};

/// The index axis along which a component points.
int ownAxisOf(const Dataset& component, int index) {
    for (int axis = 0; axis < 3; ++axis)
        if (dominantAxis(component.geometry.direction[axis]) == index) return axis;
    return index;
}

/// The index of the first of a staggered component's two values around the field's first texel.
std::optional<std::int64_t> staggerOf(const Dataset& component, const Dataset& field, int axis) {
    const std::int64_t more = component.layout.image.size[axis] - field.layout.image.size[axis];
    if (more != 0) return more > 0 ? 0 : -1;
    const double shift =
        (component.geometry.origin - field.geometry.origin).dot(field.geometry.direction[axis]) /
        field.geometry.spacing[axis];
    if (!component.coordinates.at(axis) || std::abs(shift) < 0.1 || std::abs(shift) > 0.9)
        return std::nullopt;
    return shift < 0 ? 0 : -1;
}

/// The first component's description, with its own axis taken from the second, which is not staggered there.
Dataset gridOf(std::span<const Dataset> components) {
    Dataset field = components.front();
    const Dataset& second = components[1];
    const int axis = ownAxisOf(field, 0);
    if (!staggerOf(components.front(), components[1], axis)) return field;
    field.layout.image.size[axis] = second.layout.image.size[axis];
    field.coordinates.at(axis) = second.coordinates.at(axis);
    field.geometry.spacing[axis] = second.geometry.spacing[axis];
    field.geometry.origin.x = second.geometry.origin.x;
    return field;
}

void requireFit(const Dataset& component, const Dataset& field, int axis, const Dataset& first) {
    if (component.layout.image.channels > 1)
        throw BadData(fmt::format("{} has {} channels, and a component has one.", component.name,
                                  component.layout.image.channels));
    Layout layout = component.layout;
    layout.image.type = field.layout.image.type;
    if (std::abs(layout.image.size[axis] - field.layout.image.size[axis]) == 1)
        layout.image.size[axis] = field.layout.image.size[axis];
    if (layout != field.layout)
        throw BadData(fmt::format("{} is {} with {} frames, and does not fit {}, which is {} with {}.",
                                  component.name, formatSize(component.layout.image.size),
                                  component.layout.frames, first.name, formatSize(first.layout.image.size),
                                  first.layout.frames));
    if (component.geometry.spacingAssumed || field.geometry.spacingAssumed) return;
    const double ratio = lengthRatio(component.geometry.unit, field.geometry.unit);
    for (int along = 0; along < 3; ++along) {
        // The mean step of a stretched axis depends on where its staggered texels lie.
        const bool isComparable = along != axis || !staggerOf(component, field, axis);
        const Real3 step = field.geometry.direction[along] * field.geometry.spacing[along];
        const Real3 own = component.geometry.direction[along] * (component.geometry.spacing[along] * ratio);
        if (isComparable && lengthOf(own - step) > 0.01 * lengthOf(step))
            throw BadData(fmt::format("{} has another spacing or direction along {} than {}.", component.name,
                                      "xyz"[along], first.name));
    }
}

/// Converts a component to floats in the field's unit. A component that states no unit is taken to be in the
/// field's.
Dataset inUnitOf(const Dataset& field, Dataset component) {
    if (component.valueUnit.empty()) return component;
    const std::optional<double> ratio = unitRatio(component.valueUnit, field.valueUnit);
    if (!ratio)
        throw BadData(
            fmt::format(R"({} is in "{}", which cannot be converted to the "{}" of the other components.)",
                        component.name, component.valueUnit, field.valueUnit));
    component.rescale.slope = *ratio;
    return converted(component, component.layout.image.type);
}

/// The names of the other two components, for each way in which `name` may be that of a first component.
std::vector<std::array<std::string, 2>> partnersOf(const std::string& name) {
    std::vector<std::array<std::string, 2>> partners;
    const std::size_t start = name.rfind('/') + 1;
    for (const auto& [first, second, third] :
         std::initializer_list<std::array<std::string_view, 3>>{{"u", "v", "w"},
                                                                {"U", "V", "W"},
                                                                {"x", "y", "z"},
                                                                {"X", "Y", "Z"},
                                                                {"eastward", "northward", "upward"}})
        for (const std::size_t at : {name.find(first, start), name.rfind(first)})
            if (at != std::string::npos && at >= start &&
                (lowercased(first) != "x" || name.size() > start + 1))
                partners.push_back({std::string(name).replace(at, first.size(), second),
                                    std::string(name).replace(at, first.size(), third)});
    return partners;
}

}  // namespace

Dataset combined(std::span<const Dataset> components, std::string name) {
    if (components.size() < 2 || components.size() > 3)
        throw BadData(fmt::format("a field has two or three components, not {}.", components.size()));
    Dataset field = gridOf(components);
    for (const Dataset& component : components)
        if (field.valueUnit.empty()) field.valueUnit = component.valueUnit;
    if (field.layout.levels > 1 && components[0].layout.image.size != components[1].layout.image.size)
        throw BadData("staggered components cannot have several levels.");
    const bool isWide = std::ranges::any_of(components, needsDoubles);
    const ScalarType type = isWide ? ScalarType::Float64 : ScalarType::Float32;
    std::vector<Component> parts;
    std::vector<std::string> names;
    std::vector<std::string> staggered;
    for (const Dataset& component : components) {
        const int axis = ownAxisOf(field, static_cast<int>(parts.size()));
        requireFit(component, field, axis, components[parts.empty() ? 1 : 0]);
        parts.push_back({inUnitOf(field, converted(component, type)).source, axis,
                         staggerOf(component, field, axis), component.layout.image.size[axis]});
        names.push_back(component.name);
        if (parts.back().first) staggered.push_back(component.name);
    }
    if (!staggered.empty())
        field.warnings.push_back(
            {WarningKind::Converted,
             fmt::format("Staggered components were centred, as the mean of two neighbours: {}.",
                         fmt::join(staggered, ", "))});
    field.layout.image.channels = std::ssize(parts);
    field.layout.image.type = type;
    Dataset result{.name = std::move(name),
                   .layout = field.layout,
                   .geometry = field.geometry,
                   .coordinates = field.coordinates,
                   .valueUnit = field.valueUnit,
                   .channelNames = names,
                   .frameTimes = field.frameTimes,
                   .timeUnit = field.timeUnit,
                   .calendar = field.calendar,
                   .warnings = field.warnings};
    if (isWide)
        result.source = std::make_shared<CombinedSource<double>>(parts);
    else
        result.source = std::make_shared<CombinedSource<float>>(parts);
    return result;
}

std::vector<std::string> fieldsAmong(std::span<const Dataset> datasets) {
    std::map<std::string_view, const Dataset*> byName;
    for (const Dataset& dataset : datasets) byName.try_emplace(dataset.name, &dataset);
    std::set<std::string> seen;
    std::vector<std::string> fields;
    for (const Dataset& first : datasets) {
        for (const std::array<std::string, 2>& partners : partnersOf(first.name)) {
            if (!byName.contains(partners.front())) continue;
            std::vector<Dataset> components{first};
            std::string name = first.name;
            for (const std::string& partner : partners) {
                const auto found = byName.find(partner);
                if (found == byName.end()) break;
                components.push_back(*found->second);
                if (failureOf([&] { combined(components, {}); })) break;
                name += ',' + partner;
            }
            if (name != first.name && seen.insert(name).second) fields.push_back(name);
        }
    }
    return fields;
}

}  // namespace texelscope
