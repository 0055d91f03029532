#include "core/base/Text.h"
#include "core/data/sources/WorldComponents.h"
#include "core/io/LossWarnings.h"
#include "core/io/formats/nrrd/Nrrd.h"
#include "core/io/store/Output.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace texelscope {
namespace {

/// One axis's word in each of the header's per-axis fields.
struct AxisWords {
    std::int64_t size;
    std::string kind;
    std::string label = "\"\"";
    std::string direction = "none";
    std::string spacing = "nan";
    std::string start = "nan";
    std::string unit = "\"\"";
};

std::string escaped(std::string_view text) {
    std::string line;
    for (const char letter : text) {
        if (letter == '\n')
            line += "\\n";
        else if (letter == '\\')
            line += "\\\\";
        else if (letter != '\r' && letter != '\0')
            line += letter;
    }
    return line;
}

/// Makes a key safe to write, so that it does not read as a comment or a field.
std::string safeKey(std::string_view key) {
    std::string safe = escaped(trimmed(key));
    for (const std::string_view separator : {": ", ":="})
        for (std::size_t at = safe.find(separator); at != std::string::npos; at = safe.find(separator))
            safe[at] = '_';
    return safe.empty() || safe.starts_with('#') ? "_" + safe : safe;
}

std::string quotedUnit(std::string unit) {
    std::erase_if(unit, [](unsigned char letter) { return letter < ' ' || letter == '"' || letter == '\\'; });
    return '"' + unit + '"';
}

/// Builds a NRRD header. ITK opens a NRRD only if every axis but one is a dimension of its space. The one
/// outside is the channels, or else a list of the layers or frames. Any further frames or layers add
/// dimensions to the space.
class NrrdDescription {
public:
    explicit NrrdDescription(const Dataset& dataset)
        : m_dataset(&dataset), m_old(dynamic_cast<const NrrdHeader*>(dataset.fileHeader.get())),
          m_hasLayersInSpace(dataset.layout.layers > 1 && dataset.layout.image.channels > 1),
          m_hasFramesInSpace(dataset.layout.frames > 1 &&
                             dataset.layout.layers * dataset.layout.image.channels > 1),
          m_dimensions(isFlat() ? 2 : 3 + (m_hasFramesInSpace ? 1 : 0) + (m_hasLayersInSpace ? 1 : 0)) {
        const auto* const type = std::ranges::find(nrrdTypeNames, dataset.layout.image.type,
                                                   [](const auto& row) { return row.first; });
        field("type", splitAt(type->second, ",").front());
        listAxes();
        field("dimension", m_axes.size());
        perAxis("sizes", &AxisWords::size);
        perAxis("kinds", &AxisWords::kind);
        if (dataset.layout.frames * dataset.layout.layers > 1) perAxis("labels", &AxisWords::label);
        if (hasSpace()) describeSpace();
        const bool hasTimes = dataset.frameTimes.size() > 1 && !(hasSpace() && m_hasFramesInSpace);
        if (hasTimes || omitsSliceStep()) {
            perAxis("spacings", &AxisWords::spacing);
            if (hasTimes) perAxis("axis mins", &AxisWords::start);
            perAxis("units", &AxisWords::unit);
        }
        if (!dataset.valueUnit.empty()) field("sample units", escaped(dataset.valueUnit));
        if (m_old != nullptr && !m_old->content.empty() && !dataset.isFiltered)
            field("content", escaped(m_old->content));
        describePairs();
    }

    const std::string& text() const { return m_text; }

    Warnings warnings() const {
        Warnings all =
            lossWarnings(*m_dataset, "NRRD",
                         {.direction = !m_dataset->geometry.oriented || m_dimensions <= 4,
                          .origin = true,
                          .unit = true,
                          .unevenTimes = listsTimes(),
                          .timeUnit = m_dataset->frameTimes.size() > 1,
                          .channelNames = isComplex(*m_dataset),
                          .componentAxes = true,
                          .valueUnit = true,
                          .fileHeader = m_old != nullptr},
                         omitsSliceStep() ? std::vector<std::string>() : guessedStepOf(*m_dataset));
        if (listsTimes() && hasSpace() && m_hasFramesInSpace)
            all.push_back({WarningKind::Lost,
                           "The uneven times of the frames are listed in the header, but programs "
                           "that read only its space will find their mean step."});
        addOutdated(all, m_outdated);
        return all;
    }

private:
    /// Whether to write two dimensions. A picture gets two, unless that would lose its place in space.
    bool isFlat() const {
        const Geometry& geometry = m_dataset->geometry;
        return m_dataset->layout.image.size.z == 1 && m_dataset->layout.layers == 1 && !m_hasFramesInSpace &&
               !geometry.oriented && geometry.origin.z == 0 && geometry.spacing.z == 1 &&
               geometry.direction.z == Real3{0, 0, 1};
    }

    /// A spacing may be unknown, but only outside a space, which an origin and directions need.
    bool omitsSliceStep() const {
        const Geometry& geometry = m_dataset->geometry;
        return geometry.sliceStepAssumed && !geometry.oriented && geometry.origin == Real3{} &&
               geometry.direction == Geometry().direction &&
               m_dataset->componentAxes == Dataset().componentAxes;
    }

    bool hasSpace() const {
        if (omitsSliceStep()) return false;
        return m_dataset->geometry != Geometry() || m_dataset->componentAxes != Dataset().componentAxes;
    }

    /// Whether to list the frames' times. Uneven times are listed, unless the list would exceed the limit of
    /// a header.
    bool listsTimes() const { return !isEven(m_dataset->frameTimes) && m_dataset->layout.frames <= 100'000; }

    void field(std::string_view key, const auto& value) { m_text += fmt::format("{}: {}\n", key, value); }

    void pair(std::string_view key, std::string_view value) {
        m_text += fmt::format("{}:={}\n", safeKey(key), escaped(value));
    }

    void perAxis(std::string_view key, auto word) {
        m_text += fmt::format("{}:", key);
        for (const AxisWords& axis : m_axes) m_text += fmt::format(" {}", axis.*word);
        m_text += '\n';
    }

    /// A vector of the space, with `further` in one of the dimensions after z.
    std::string vectorText(const Real3& spatial, std::size_t dimension = 3, double further = 0) const {
        std::array<double, 5> parts{spatial.x, spatial.y, spatial.z};
        parts.at(dimension) = further;
        return fmt::format("({})", fmt::join(std::span(parts).first(m_dimensions), ","));
    }

    std::string channelKind() const {
        const ImageShape& shape = m_dataset->layout.image;
        if (isPlainRgb(*m_dataset)) return shape.channels == 3 ? "RGB-color" : "RGBA-color";
        if (isComplex(*m_dataset)) return "complex";
        if (m_old != nullptr && !m_old->channelKind.empty() && m_old->layout.image.channels == shape.channels)
            return m_old->channelKind;
        // A vector of bytes reads as colour.
        return shape.type == ScalarType::UInt8 && shape.channels >= 3 ? "list" : "vector";
    }

    void listAxes() {
        const Layout& layout = m_dataset->layout;
        const Geometry& geometry = m_dataset->geometry;
        if (layout.image.channels > 1) m_axes.push_back({layout.image.channels, channelKind()});
        for (int axis = 0; axis < (m_dimensions == 2 ? 2 : 3); ++axis) {
            m_axes.push_back({.size = layout.image.size[axis],
                              .kind = "domain",
                              .direction = vectorText(geometry.direction[axis] * geometry.spacing[axis])});
            if (axis == 2 || !omitsSliceStep()) continue;
            m_axes.back().spacing = fmt::format("{}", geometry.spacing[axis]);
            m_axes.back().unit = quotedUnit(geometry.unit);
        }
        if (layout.frames > 1) {
            m_timeAxis = m_axes.size();
            m_axes.push_back({layout.frames, m_hasFramesInSpace ? "time" : "list", "\"time\""});
            const std::optional<double> step = timeStepOf(*m_dataset);
            if (m_hasFramesInSpace)
                m_axes.back().direction = vectorText({}, 3, step.value_or(0) != 0 ? step.value_or(1) : 1);
            if (step.value_or(0) != 0 && !listsTimes())
                m_axes.back().spacing = fmt::format("{}", step.value_or(0));
            if (step) m_axes.back().start = fmt::format("{}", m_dataset->frameTimes.front());
            m_axes.back().unit = quotedUnit(m_dataset->timeUnit);
        }
        if (layout.layers > 1)
            m_axes.push_back({layout.layers, m_hasLayersInSpace ? "domain" : "list", "\"layer\""});
        if (m_hasLayersInSpace) m_axes.back().direction = vectorText({}, m_dimensions - 1, 1);
    }

    void describeSpace() {
        const Dataset& dataset = *m_dataset;
        const Geometry& geometry = dataset.geometry;
        if (geometry.oriented && m_dimensions <= 4)
            field("space", m_dimensions == 3 ? "left-posterior-superior" : "left-posterior-superior-time");
        else
            field("space dimension", m_dimensions);
        perAxis("space directions", &AxisWords::direction);
        const bool hasTimes = m_hasFramesInSpace && !dataset.frameTimes.empty();
        field("space origin", vectorText(geometry.origin, 3, hasTimes ? dataset.frameTimes.front() : 0));
        std::vector<std::string> frame;
        std::vector<std::string> units;
        for (int axis = 0; std::cmp_less(axis, m_dimensions); ++axis) {
            frame.push_back(axis < 3 ? vectorText(dataset.componentAxes[axis]) : vectorText({}, axis, 1));
            units.push_back(quotedUnit(axis < 3 ? geometry.unit : ""));
        }
        if (hasTimes) units.at(3) = quotedUnit(dataset.timeUnit);
        if (dataset.componentAxes != Dataset().componentAxes)
            field("measurement frame", fmt::format("{}", fmt::join(frame, " ")));
        if (std::ranges::count(units, quotedUnit("")) < std::ssize(units))
            field("space units", fmt::format("{}", fmt::join(units, " ")));
    }

    /// What a key/value pair of Slicer's segmentations or of diffusion scans says of the result. Returns
    /// nothing if the pair is no longer true.
    std::optional<std::string> currentValueOf(const MetadataEntry& entry) {
        const Dataset& dataset = *m_dataset;
        const auto outdate = [this](const std::string& subject) {
            if (std::ranges::count(m_outdated, subject) == 0) m_outdated.push_back(subject);
            return std::nullopt;
        };
        if (m_old == nullptr) return entry.value;
        if (entry.key.starts_with("DWMRI_") && (!m_old->hasSeriesOf(dataset) || dataset.isMoved))
            return outdate("the diffusion gradients");
        if (!isSegmentKey(entry.key)) return entry.value;
        if (dataset.kind != ValueKind::Labels || !m_old->hasSeriesOf(dataset)) return outdate("the segments");
        if (m_old->hasGridOf(dataset) && !dataset.isFiltered) return entry.value;
        const Index3 last = dataset.layout.image.size - Index3{1, 1, 1};
        if (entry.key.ends_with("_Extent")) return fmt::format("0 {} 0 {} 0 {}", last.x, last.y, last.z);
        return entry.key.ends_with("ExtentOffset") && !m_old->hasGridOf(dataset) ? "0 0 0" : entry.value;
    }

    void describePairs() {
        if (m_dataset->kind != ValueKind::Quantity) pair(valueKindKey, valueKindText(m_dataset->kind));
        if (listsTimes()) {
            pair(fmt::format("axis {} index type", m_timeAxis), "numeric");
            pair(fmt::format("axis {} index values", m_timeAxis),
                 fmt::format("{}", fmt::join(m_dataset->frameTimes, " ")));
        }
        for (const MetadataEntry& entry : m_dataset->metadata)
            if (const auto value = entry.portable ? currentValueOf(entry) : std::nullopt)
                pair(entry.key, *value);
    }

    const Dataset* m_dataset;
    /// The input's header, or null unless the dataset was read from NRRD.
    const NrrdHeader* m_old;
    bool m_hasLayersInSpace;
    bool m_hasFramesInSpace;
    /// The number of dimensions of the space.
    std::size_t m_dimensions;
    std::vector<AxisWords> m_axes;
    std::size_t m_timeAxis = 0;
    std::string m_text;
    std::vector<std::string> m_outdated;
};

}  // namespace

Warnings writeNrrd(const Dataset& given, Output& output) {
    // ITK ignores the measurement frame, so only a field that came with one keeps its own components.
    const bool isFromNrrd = dynamic_cast<const NrrdHeader*>(given.fileHeader.get()) != nullptr;
    const std::optional<Dataset> turned = isFromNrrd ? std::nullopt : withWorldComponents(given);
    const Dataset& dataset = turned ? *turned : given;
    const NrrdDescription description(dataset);
    output.write(fmt::format("NRRD0005\nendian: little\nencoding: {}\n{}\n",
                             output.compresses() ? "gzip" : "raw", description.text()));
    if (output.compresses()) output.compress();
    output.writeTexels(dataset);
    Warnings warnings = description.warnings();
    if (turned) warnings.push_back({WarningKind::Converted, std::string(turnedComponentsNotice)});
    return warnings;
}

}  // namespace texelscope
