#include "core/io/formats/nrrd/NrrdAxes.h"

#include "core/base/Text.h"
#include "core/data/geometry/FieldGrid.h"

#include <fmt/core.h>

#include "core/io/arrays/ChunkedArray.h"
#include <algorithm>

namespace texelscope {
namespace {

using SpaceVector = std::vector<double>;

/// Reads a field such as `none (1,0,0) (0, 1, 0)`, in which none gives an empty vector.
std::vector<SpaceVector> vectorsOf(const HeaderFields& fields, std::string_view field) {
    const std::string whole = fields.find({field}).value_or("");
    std::vector<SpaceVector> vectors;
    for (std::string_view text = trimmed(whole); !text.empty(); text = trimmed(text)) {
        SpaceVector& vector = vectors.emplace_back();
        if (lowercased(text.substr(0, 4)) == "none") {
            text.remove_prefix(4);
            continue;
        }
        const std::size_t close = text.find(')');
        if (!text.starts_with('(') || close == std::string_view::npos)
            throw BadData(fmt::format("\"{}\" should list vectors such as (1,0,0).", field));
        for (const std::string_view part : splitAt(text.substr(1, close - 1), ","))
            vector.push_back(parseReal(part, fmt::format("each part of \"{}\"", field)));
        if (vector.empty() || std::isnan(vector.front())) vector.clear();
        text.remove_prefix(close + 1);
    }
    return vectors;
}

/// Time is the fourth dimension of a space that has one.
constexpr std::size_t timeDimension = 3;

template <class T>
T partOf(const std::vector<T>& list, std::size_t index, T otherwise = {}) {
    return index < list.size() ? list[index] : otherwise;
}

Real3 spatialPartOf(const SpaceVector& vector) {
    return {partOf(vector, 0), partOf(vector, 1), partOf(vector, 2)};
}

/// Reads a field such as `"mm" "" "mm"`, or one of bare words.
std::vector<std::string> wordsOf(const HeaderFields& fields, HeaderFields::Keys keys) {
    const std::string text = fields.find(keys).value_or("");
    const bool quoted = text.find('"') != std::string::npos;
    const auto pieces = quoted ? splitAt(text, "\"") : splitWords(text);
    std::vector<std::string> words;
    for (std::size_t index = quoted ? 1 : 0; index < pieces.size(); index += quoted ? 2 : 1)
        words.emplace_back(pieces[index] == "???" || lowercased(pieces[index]) == "none" ? ""
                                                                                         : pieces[index]);
    return words;
}

/// Refuses decimal commas. A vector with more parts than space has dimensions was written with decimal
/// commas.
void requireDecimalPoints(const HeaderFields& fields) {
    const auto space = fields.find({"space"});
    const bool hasTime = space && lowercased(*space).find("time") != std::string::npos;
    const std::int64_t dimensions =
        fields.integer("space dimension", hasTime || (space && space->size() == 4) ? 4 : 3);
    for (const std::string_view key : {"space directions", "space origin"}) {
        const std::string text = fields.find({key}).value_or("");
        for (const std::string_view vector : splitAt(text, ")"))
            if (std::ranges::count(vector, ',') >= dimensions)
                throw BadData(fmt::format(
                    "\"{}\" has more than {} numbers in a vector. Write decimal points, not decimal commas.",
                    key, dimensions));
    }
}

bool isDomain(const NrrdAxis& axis) {
    return lowercased(axis.kind) == "domain" || lowercased(axis.kind) == "space";
}

/// Whether an axis is time. A list of frames is known by its label, or as one of Slicer's sequences.
bool isTime(const NrrdAxis& axis) {
    const std::string label = lowercased(axis.label);
    const bool isLabelled = label == "time" || label == "frame" || label == "t";
    return lowercased(axis.kind) == "time" ||
           ((isLabelled || axis.indexValues) && spatialPartOf(axis.step) == Real3{});
}

/// Sets the geometry of one spatial axis. The world's unit is that of its first axis, and lengths in any
/// other unit are converted to it.
void applySpatialAxis(Geometry& geometry, int spatial, const NrrdAxis& axis, const Real3& toFirstUnit) {
    if (!axis.step.empty()) {
        geometry.setStep(spatial, spatialPartOf(axis.step) * toFirstUnit);
        return;
    }
    if (geometry.unit.empty()) geometry.unit = axis.unit;
    const double ratio = lengthRatio(axis.unit, geometry.unit);
    geometry.setSpacing(spatial, axis.spacing * ratio);
    // Teem and ITK take an axis for cell-centred unless it says otherwise.
    const bool isShifted = axis.isCellCentred.value_or(true) && std::isfinite(axis.spacing);
    if (std::isfinite(axis.start))
        geometry.origin[spatial] = (axis.start + (isShifted ? axis.spacing / 2 : 0)) * ratio;
}

void applyTimeAxis(Dataset& dataset, const HeaderFields& fields, const NrrdAxis& axis) {
    double step = axis.spacing;
    double start =
        std::isfinite(axis.start) ? axis.start + (axis.isCellCentred.value_or(false) ? step / 2 : 0) : 0;
    std::string unit = axis.unit;
    if (axis.step.size() > timeDimension) {
        start = partOf(partOf(vectorsOf(fields, "space origin"), 0), timeDimension);
        unit = partOf(wordsOf(fields, {"space units"}), timeDimension);
        // A space needs a step along every axis, so a bare 1 only counts the frames.
        step = axis.step[timeDimension] == 1 && start == 0 && unit.empty() ? 0 : axis.step[timeDimension];
    }
    std::vector<double>& times = dataset.frameTimes;
    const std::string listed = axis.indexValues.value_or("");
    for (const std::string_view word : splitWords(listed))
        if (const std::optional<double> time = toNumber<double>(word); time && std::isfinite(*time))
            times.push_back(*time);
    if (std::ssize(times) != dataset.layout.frames) times.clear();
    if (times.empty() && std::isnormal(step) && std::isfinite(start))
        for (std::int64_t frame = 0; frame < dataset.layout.frames; ++frame)
            times.push_back(start + (static_cast<double>(frame) * step));
    if (!times.empty()) dataset.timeUnit = unit;
}

void applyChannelKind(Dataset& dataset, const std::string& kind) {
    const ImageShape& shape = dataset.layout.image;
    dataset.isColour =
        kind.starts_with("rgb") || kind == "3-color" || kind == "4-color" ||
        (shape.channels >= 3 && shape.type == ScalarType::UInt8 && (kind.empty() || kind == "vector"));
    if (kind == "complex" && shape.channels == 2) dataset.channelNames = {"real", "imaginary"};
}

/// Converts the file's space to LPS. The directions of vectors, tensors and diffusion gradients are converted
/// with it.
void applySpace(Dataset& dataset, const HeaderFields& fields, const std::string& channelKind) {
    const std::string space = lowercased(fields.find({"space"}).value_or(""));
    const auto is = [&](std::string_view word, std::string_view letters) {
        return space.starts_with(word) || space.starts_with(letters);
    };
    const bool ras = is("right-anterior-superior", "ras");
    const bool las = is("left-anterior-superior", "las");
    Geometry& geometry = dataset.geometry;
    geometry.oriented = ras || las || is("left-posterior-superior", "lps");
    if (geometry.oriented && geometry.unit.empty()) geometry.unit = "mm";
    const Real3 signs{ras ? -1.0 : 1.0, ras || las ? -1.0 : 1.0, 1};
    geometry.flipWorld(signs);

    const std::vector<SpaceVector> frame = vectorsOf(fields, "measurement frame");
    const bool hasGradients = std::ranges::any_of(
        dataset.metadata, [](const MetadataEntry& entry) { return entry.key.starts_with("DWMRI_"); });
    const bool hasVectors = canBeField(dataset) && channelKind != "list" && channelKind != "complex";
    if (dataset.isColour ||
        (!hasVectors && !hasGradients && !channelKind.ends_with("matrix") && frame.empty()))
        return;
    for (int axis = 0; axis < 3; ++axis) {
        Real3& component = dataset.componentAxes[axis];
        if (const SpaceVector stated = partOf(frame, axis); !stated.empty())
            component = spatialPartOf(stated);
        component = (component * signs) + Real3();
    }
}

}  // namespace

std::vector<NrrdAxis> nrrdAxesOf(const HeaderFields& fields, const HeaderFields& pairs,
                                 const std::vector<std::int64_t>& sizes) {
    requireDecimalPoints(fields);
    const std::size_t count = sizes.size();
    const auto steps = vectorsOf(fields, "space directions");
    if (!steps.empty() && steps.size() != count)
        throw BadData(
            fmt::format("\"space directions\" has {} entries for {} dimensions.", steps.size(), count));
    const auto kinds = wordsOf(fields, {"kinds"});
    const auto labels = wordsOf(fields, {"labels"});
    const auto centrings = wordsOf(fields, {"centers", "centerings"});
    const auto units = wordsOf(fields, {"units"});
    const auto spacings = fields.reals({"spacings"}, count);
    const auto starts = fields.reals({"axis mins"}, count);
    const auto ends = fields.reals({"axis maxs"}, count);

    std::vector<NrrdAxis> axes(count);
    for (std::size_t index = 0; index < count; ++index) {
        const double unknown = std::nan("");
        NrrdAxis& axis = axes[index];
        axis = {.kind = partOf(kinds, index),
                .label = partOf(labels, index),
                .step = partOf(steps, index),
                .spacing = partOf(spacings, index, unknown),
                .start = partOf(starts, index, unknown),
                .unit = partOf(units, index),
                .indexValues = pairs.find({fmt::format("axis {} index values", index)})};
        if (const std::string centring = lowercased(partOf(centrings, index)); !centring.empty())
            axis.isCellCentred = centring == "cell";
        if (const std::int64_t cells = sizes[index] - (axis.isCellCentred.value_or(true) ? 0 : 1);
            std::isnan(axis.spacing) && cells > 0)
            axis.spacing = (partOf(ends, index, unknown) - axis.start) / static_cast<double>(cells);
    }
    return axes;
}

std::string statedAxes(const std::vector<NrrdAxis>& axes) {
    const auto hasStep = [](const NrrdAxis& axis) { return !axis.step.empty(); };
    const auto measured = [&](const NrrdAxis& axis) { return hasStep(axis) || !std::isnan(axis.spacing); };
    const bool anyMeasured = std::ranges::any_of(axes, measured);
    if (!anyMeasured && std::ranges::all_of(axes, &std::string::empty, &NrrdAxis::kind)) return {};

    const bool anyStep = std::ranges::any_of(axes, hasStep);
    const bool namesTime = std::ranges::any_of(axes, isTime);
    const auto choicesFor = [&](const NrrdAxis& axis) -> std::string {
        if (isTime(axis)) return "tb";
        if (axis.label == "layer" && spatialPartOf(axis.step) == Real3{} && axes.size() > 3) return "b";
        if (anyStep ? hasStep(axis)
                    : isDomain(axis) || (axis.kind.empty() && (measured(axis) || !anyMeasured)))
            return "xyztbc";
        return isDomain(axis) ? "tbc" : "ctb";
    };
    std::string letters;
    for (const NrrdAxis& axis : axes) {
        const std::string choices = choicesFor(axis);
        const std::size_t free =
            choices.find_first_not_of(namesTime && !isTime(axis) ? letters + 't' : letters);
        if (free == std::string::npos)
            throw BadData("it has more axes of one kind than can be shown. Name them with --axes.");
        letters.insert(letters.begin(), choices[free]);
    }
    return letters;
}

void applyNrrdAxes(Dataset& dataset, const HeaderFields& fields, const std::vector<StoredAxis>& stored,
                   const std::vector<NrrdAxis>& axes) {
    Geometry& geometry = dataset.geometry;
    const std::vector<std::string> units = wordsOf(fields, {"space units"});
    geometry.unit = partOf(units, 0);
    const Real3 toFirstUnit{1, lengthRatio(partOf(units, 1), geometry.unit),
                            lengthRatio(partOf(units, 2), geometry.unit)};
    std::string channelKind;
    bool lacksSliceStep = false;
    for (std::size_t index = 0; index < axes.size(); ++index) {
        const AxisRole role = stored[index].role;
        if (role == AxisRole::Z) lacksSliceStep = axes[index].step.empty() && std::isnan(axes[index].spacing);
        if (role >= AxisRole::X)
            applySpatialAxis(geometry, static_cast<char>(role) - 'x', axes[index], toFirstUnit);
        else if (role == AxisRole::Frame)
            applyTimeAxis(dataset, fields, axes[index]);
        else if (role == AxisRole::Channel)
            applyChannelKind(dataset, channelKind = lowercased(axes[index].kind));
    }
    if (const SpaceVector origin = partOf(vectorsOf(fields, "space origin"), 0); !origin.empty()) {
        geometry.origin = spatialPartOf(origin) * toFirstUnit;
        geometry.originAssumed = false;
    }
    if (lacksSliceStep) markSliceStepAssumed(dataset);
    applySpace(dataset, fields, channelKind);
}

}  // namespace texelscope
