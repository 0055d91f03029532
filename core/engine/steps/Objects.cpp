#include "core/backend/ObjectBackend.h"
#include "core/base/Errors.h"
#include "core/base/Text.h"
#include "core/data/geometry/UnevenGrid.h"
#include "core/data/sources/Conversion.h"
#include "core/engine/graph/Formula.h"
#include "core/engine/steps/Combining.h"
#include "core/engine/steps/Common.h"
#include <fmt/format.h>

namespace texelscope {
namespace {

constexpr std::array<std::string_view, 2> edgeRuleNames{"keep", "drop"};
constexpr std::array<std::string_view, 2> equalPeakNames{"apart", "joined"};

/// Makes the nodes of a step's algorithms.
struct AlgorithmStage {
    /// The description is that of the first input, with another kind and type.
    SharedNode operator()(const std::string& identity, ObjectOperation operation,
                          std::vector<SharedNode> inputs, ValueKind kind, ScalarType type) const {
        Dataset description = inputs.front()->description();
        for (const SharedNode& each : inputs) takeSeries(description, each->description(), each->label());
        makeDerived(description);
        // Coarser levels would have other objects.
        dropCoarserLevels(description.layout);
        description.layout.image.type = type;
        description.kind = kind;
        if (std::holds_alternative<Distance>(operation.kind))
            description.valueUnit = description.geometry.unit;
        std::ranges::copy(warnings, std::back_inserter(description.warnings));
        return computedNode({.title = step.filter->title,
                             .identity = identity,
                             .description = std::move(description),
                             .inputs = std::move(inputs),
                             .operation = [operation = std::move(operation)](
                                              const Node&, const Subresource&) { return operation; },
                             .derivation = derivedBy(step, input)});
    }

    SharedNode components(const SharedNode& mask, int connectivity) const {
        return (*this)(fmt::format("components {}", connectivity), {Components{connectivity}}, {mask},
                       ValueKind::Labels, ScalarType::UInt32);
    }
    SharedNode maxima(const SharedNode& image, const Maxima& rule) const {
        return (*this)(fmt::format("maxima {} {}", rule.height, rule.marksDomes), {rule}, {image},
                       ValueKind::Mask, ScalarType::UInt8);
    }
    SharedNode distance() const {
        const Dataset& own = input->description();
        const UnevenGrid grid(own);
        Distance operation{own.geometry.spacing};
        for (int axis = 0; axis < 3; ++axis) {
            if (!grid.isUneven(axis)) continue;
            operation.spacing[axis] = evenGeometry(own).spacing[axis];
            for (std::int64_t index = 0; index < own.layout.image.size[axis]; ++index) {
                Real3 centre{0.5, 0.5, 0.5};
                centre[axis] += static_cast<double>(index);
                operation.places.at(axis).push_back(grid.even(centre, own.layout.image.size)[axis] *
                                                    operation.spacing[axis]);
            }
        }
        return (*this)("distance", {operation}, {input}, ValueKind::Quantity, ScalarType::Float32);
    }

    const Step& step;
    const SharedNode& input;
    Warnings warnings;
};

/// The stage of a step that cannot be streamed. Throws Error if its input is too large for it.
AlgorithmStage inMemory(const Step& step, const SharedNode& input) {
    if (const Index3& size = input->layout().image.size; !suitsAlgorithms(size))
        throw Error(
            fmt::format("{} takes about two billion texels at most, and {} is too large. Crop or bin it.",
                        step.filter->name, formatSize(size)));
    return {step, input};
}

/// An image whose stored numbers are its values.
SharedNode withoutRescale(const SharedNode& image) {
    Dataset description = image->description();
    if (description.rescale.isIdentity()) return image;
    description.layout.image.type = description.valueType();
    description.rescale = {};
    return pointNode("As Values", image, std::move(description), image->derivation(),
                     {loadTerm(image), true});
}

Warnings warningsOfMask(const SharedNode& image, std::string_view consequence) {
    if (image->description().kind != ValueKind::Mask) return {};
    return {
        {WarningKind::Assumed,
         fmt::format("A mask is one object, so {}. Put the step label before it to tell its pieces apart.",
                     consequence)}};
}

SharedNode buildLabel(const Step& step, const SharedNode& input, const NamedNodes& /*named*/) {
    return AlgorithmStage{step, input}.components(input, static_cast<int>(step.number("connectivity")));
}

SharedNode buildDistance(const Step& step, const SharedNode& input, const NamedNodes& /*named*/) {
    return inMemory(step, input).distance();
}

SharedNode buildFillHoles(const Step& step, const SharedNode& input, const NamedNodes& /*named*/) {
    return inMemory(step, input)(step.text(), {FillHoles()}, {input}, ValueKind::Mask, ScalarType::UInt8);
}

SharedNode buildObjects(const Step& step, const SharedNode& input, const NamedNodes& /*named*/) {
    const auto countOf = [](double number) { return static_cast<std::uint64_t>(std::min(number, 0x1p63)); };
    const KeepObjects rule{countOf(std::ceil(step.number("min"))), countOf(step.number("max")),
                           step.choice("edge") == 1};
    const SharedNode labels = withoutRescale(input);
    const AlgorithmStage stage{step, input, warningsOfMask(input, "objects keeps or drops all of it")};
    return stage(step.text(), {rule}, {labels},
                 input->description().kind == ValueKind::Mask ? ValueKind::Mask : ValueKind::Labels,
                 labels->layout().image.type);
}

Maxima maximaOf(const Step& step) {
    return {step.number("height"), step.choice("ties") == 1};
}

SharedNode buildMaxima(const Step& step, const SharedNode& input, const NamedNodes& /*named*/) {
    return inMemory(step, input).maxima(input, maximaOf(step));
}

SharedNode buildWatershed(const Step& step, const SharedNode& input, const NamedNodes& named) {
    AlgorithmStage stage = inMemory(step, input);
    std::vector inputs{input};
    for (const std::string& name : {step.word("seeds"), step.word("mask")}) {
        if (name.empty()) continue;
        inputs.push_back(fittedTo({"the step's input", input}, {name, named.at(name)}));
        if (const std::int64_t channels = inputs.back()->layout().image.channels;
            channels > 1 && channels != input->layout().image.channels)
            throw Error(fmt::format("{} has {} channels, and needs one or as many as the step's input.", name,
                                    channels));
    }
    stage.warnings = warningsOfMask(inputs[1], "all the seeds of watershed give one label");
    return stage("watershed", {Watershed()}, inputs, ValueKind::Labels, inputs[1]->description().valueType());
}

SharedNode buildSplit(const Step& step, const SharedNode& input, const NamedNodes& /*named*/) {
    const AlgorithmStage stage = inMemory(step, input);
    const SharedNode distance = stage.distance();
    const SharedNode seeds = stage.components(stage.maxima(distance, maximaOf(step)), 3);
    return stage("split", {Watershed{true, true}}, {distance, seeds, input}, ValueKind::Labels,
                 ScalarType::UInt32);
}

/// The parameters of a Maxima.
std::vector<Parameter> peakParameters(std::string help, std::optional<ValueRange> usual) {
    return {{"height",
             "Height",
             std::move(help),
             1.0,
             {0, 1e38},
             usual,
             usual ? Parameter::Scale::Real : Parameter::Scale::Difference},
            {.key = "ties",
             .label = "Equal peaks",
             .help = "Whether equal peaks with a shallower valley between them are one",
             .initial = std::size_t{0},
             .choices = equalPeakNames}};
}

void requireHeight(const Step& step) {
    if (step.number("height") <= 0) throw Error("height should be more than 0.");
}

Parameter countParameter(std::string key, std::string label, std::string help, double initial) {
    return {.key = std::move(key),
            .label = std::move(label),
            .help = std::move(help),
            .initial = initial,
            .allowed = {0, HUGE_VAL},
            .usual = initial == 0 ? std::optional(ValueRange{0, 1000}) : std::nullopt,
            .scale = Parameter::Scale::Whole,
            .meaning = Parameter::Meaning::TexelCount};
}

void requireCountsInOrder(const Step& step) {
    if (step.number("min") > step.number("max"))
        throw Error(fmt::format("min is {}, and should be at most max, which is {}.", step.number("min"),
                                step.number("max")));
}

}  // namespace

SharedNode lookedUp(std::string_view title, const SharedNode& labels, std::vector<LookUp::Entry> entries,
                    const std::string& identity) {
    std::ranges::sort(entries, {}, &LookUp::Entry::label);
    const LookUp table{std::make_shared<const std::vector<LookUp::Entry>>(std::move(entries))};
    Dataset description = labels->description();
    makeDerived(description);
    description.layout.image.type = ScalarType::Float32;
    return computedNode(
        {.title = title,
         .identity = identity,
         .description = std::move(description),
         .inputs = {labels},
         .operation = [table](const Node&, const Subresource&) { return ObjectOperation{table}; }});
}

std::vector<Filter> objectFilters() {
    return {
        {"label",
         "Label",
         "Numbers the connected pieces of what is not 0",
         {{"connectivity",
           "Connectivity",
           "1 joins texels across faces, 2 also across edges, and 3 across corners",
           1.0,
           {1, 3},
           {},
           Parameter::Scale::Whole}},
         buildLabel},
        {"split", "Split", "Labels a mask, and cuts touching objects apart at their necks",
         peakParameters("How much narrower a neck must be than the object, as a radius in the data's unit",
                        ValueRange{0.1, 5}),
         buildSplit, requireHeight},
        {"objects",
         "Keep Objects",
         "Keeps the labels whose counts of texels are from min to max",
         {countParameter("min", "Least", "The fewest texels that an object may have", 0),
          countParameter("max", "Most", "The most texels that an object may have", HUGE_VAL),
          {.key = "edge",
           .label = "At the edge",
           .help = "What becomes of objects that touch the image's edge",
           .initial = std::size_t{0},
           .choices = edgeRuleNames}},
         buildObjects,
         requireCountsInOrder},
        {"fillholes", "Fill Holes", "Adds to a mask what it encloses", {}, buildFillHoles},
        {"distance",
         "Distance",
         "The distance to the nearest texel that is 0, in the data's unit",
         {},
         buildDistance},
        {"maxima", "Maxima", "A mask of the peaks that rise at least a height over their surroundings",
         peakParameters("The least depth of the valley between a peak and any higher one", std::nullopt),
         buildMaxima, requireHeight},
        {"watershed",
         "Watershed",
         "Floods the image from labelled seeds, lowest values first",
         {{.key = "seeds",
           .label = "Seeds",
           .help = "The image whose labels spread",
           .initial = std::string(),
           .meaning = Parameter::Meaning::ImageName},
          {.key = "mask",
           .label = "Mask",
           .help = "The image that is not 0 where they may spread",
           .initial = std::string(),
           .meaning = Parameter::Meaning::ImageName,
           .isOptional = true}},
         buildWatershed}};
}

}  // namespace texelscope
