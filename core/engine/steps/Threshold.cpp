#include "core/engine/steps/Threshold.h"
#include "core/base/Errors.h"
#include "core/data/sources/Conversion.h"
#include "core/engine/DeviceContext.h"
#include "core/engine/graph/Formula.h"
#include "core/engine/steps/Common.h"

namespace texelscope {
namespace {

constexpr std::string_view thresholdName = "threshold";
/// The methods after the first are in the order of LevelMethod.
constexpr std::array<std::string_view, 4> levelMethodNames{"manual", "otsu", "triangle", "li"};
constexpr std::array<std::string_view, 2> sideNames{"above", "below"};

bool findsLevel(const Step& step) {
    return step.choice("method") > 0;
}

Formula betweenBounds(const ValueRange& bounds, const SharedNode& input) {
    const bool usesDoubles = needsDoubles(input->description());
    // For a comparison of floats, each end moves inwards to a float, so that the same values pass.
    const auto end = [&](double exact, float inwards) {
        if (usesDoubles) return constantTerm(exact);
        const auto nearest = static_cast<float>(exact);
        const bool isOutside = inwards > 0 ? nearest < exact : nearest > exact;
        return constantTerm(isOutside ? std::nextafter(nearest, inwards) : nearest);
    };
    const SharedTerm value = loadTerm(input);
    return {functionTerm(Opcode::Multiply,
                         {functionTerm(Opcode::LessOrEqual, {end(bounds.low, INFINITY), value}),
                          functionTerm(Opcode::LessOrEqual, {value, end(bounds.high, -INFINITY)})}),
            usesDoubles};
}

Formula beyondLevel(LevelMethod method, bool keepsBelow, const SharedNode& input) {
    const Dataset& own = input->description();
    const bool usesDoubles = needsDoubles(own) || (method == LevelMethod::Li && !isFloat(own.valueType()));
    const SharedTerm level =
        loadTerm(levelNodeOf(input, method, usesDoubles ? ScalarType::Float64 : ScalarType::Float32));
    return {keepsBelow ? functionTerm(Opcode::LessOrEqual, {loadTerm(input), level})
                       : functionTerm(Opcode::Less, {level, loadTerm(input)}),
            usesDoubles};
}

ThresholdArguments argumentsOf(const Step& step) {
    return {findsLevel(step) ? std::optional(static_cast<LevelMethod>(step.choice("method") - 1))
                             : std::nullopt,
            step.choice("keep") == 1,
            {step.number("low"), step.number("high")}};
}

SharedNode buildThreshold(const Step& step, const SharedNode& input, const NamedNodes& /*named*/) {
    const auto [method, keepsBelow, bounds] = argumentsOf(step);
    Dataset description = input->description();
    describeAsMask(step, description);
    return pointNode(step.filter->title, input, std::move(description), derivedBy(step, input),
                     method ? beyondLevel(*method, keepsBelow, input) : betweenBounds(bounds, input));
}

void checkThreshold(const Step& step) {
    requireBoundsInOrder(step);
    const auto [method, keepsBelow, bounds] = argumentsOf(step);
    if (method && bounds != ThresholdArguments().bounds)
        throw Error("a method finds its own level, so it cannot go with low or high.");
    if (!method && keepsBelow)
        throw Error("keep chooses a side of a method's level. Without a method, give high.");
}

}  // namespace

Filter thresholdFilter() {
    std::vector<Parameter> parameters{{.key = "method",
                                       .label = "Method",
                                       .help = "How a level is found for each channel",
                                       .initial = std::size_t{0},
                                       .choices = levelMethodNames},
                                      {.key = "keep",
                                       .label = "Keep",
                                       .help = "The side of that level that is 1",
                                       .initial = std::size_t{0},
                                       .choices = sideNames,
                                       .matters = findsLevel}};
    for (Parameter& bound : boundParameters()) {
        bound.matters = std::not_fn(findsLevel);
        parameters.push_back(bound);
    }
    return {thresholdName,
            "Threshold",
            "A mask that is 1 from low to high, ends included, or above the level that a method finds",
            parameters,
            buildThreshold,
            checkThreshold};
}

std::optional<ThresholdArguments> ThresholdArguments::of(const Step& step) {
    return step.filter->name == thresholdName ? std::optional(argumentsOf(step)) : std::nullopt;
}

void ThresholdArguments::putInto(Step& step) const {
    const ValueRange own = method ? ThresholdArguments().bounds : bounds;
    step.arguments = {method ? static_cast<std::size_t>(*method) + 1 : 0,
                      static_cast<std::size_t>(method && keepsBelow), own.low, own.high};
}

std::vector<Number> levelsIn(DeviceContext& context, const ImageRequest& levels, const Task& task) {
    const ImageShape shape = levels.shape();
    const HostBuffer texel = context.provider().region(levels, shape.region(), task);
    std::vector<Number> numbers(shape.channels);
    for (std::int64_t channel = 0; channel < shape.channels; ++channel)
        numbers[channel] = loadNumber(shape.type, texel.data() + (channel * bytesOf(shape.type)));
    return numbers;
}

SharedNode levelNodeOf(const SharedNode& input, LevelMethod method, ScalarType type) {
    Dataset description = input->description();
    const Levels levels{method, description.valueType()};
    makeDerived(description);
    dropCoarserLevels(description.layout);
    description.coordinates = {};
    description.layout.image = {{1, 1, 1}, description.layout.image.channels, type};
    return computedNode(
        {.title = "Level",
         .identity = "levels by method " + std::to_string(static_cast<int>(method)),
         .description = std::move(description),
         .inputs = {input},
         .operation = [levels](const Node&, const Subresource&) { return ObjectOperation{levels}; }});
}

SharedNode levelsOf(const SharedNode& input, const SharedNode& result) {
    for (const SharedNode& node : result->inputs()) {
        if (node->isSource() || node->inputs().front()->key() != input->key()) continue;
        const Operation operation = node->operation({});
        if (const ObjectOperation* const algorithm = algorithmIn(operation);
            algorithm != nullptr && std::holds_alternative<Levels>(algorithm->kind))
            return node;
    }
    return nullptr;
}

}  // namespace texelscope
