#include "core/base/Errors.h"
#include "core/data/sources/Conversion.h"
#include "core/engine/graph/Formula.h"
#include "core/engine/steps/Common.h"
#include "core/engine/steps/Threshold.h"
#include "core/kernels/Coding.h"
#include <fmt/format.h>
#include <numbers>

namespace texelscope {
namespace {

/// How a function of each value is made. `termOf` is given the input's description and its value.
struct PointStep {
    SharedNode operator()(const Step& step, const SharedNode& input, const NamedNodes& /*named*/) const {
        const Dataset& own = input->description();
        if (onWideIntegers && holdsWideIntegers(own))
            return SimpleStep{describe, onWideIntegers, isDerived}(step, input);
        Dataset description = own;
        describe(step, description);
        return pointNode(step.filter->title, input, std::move(description),
                         isDerived ? derivedBy(step, input) : input->derivation(),
                         {termOf(step, own, loadTerm(input)), needsDoubles(own)});
    }

    std::function<void(const Step&, Dataset&)> describe;
    std::function<SharedTerm(const Step&, const Dataset&, const SharedTerm&)> termOf;
    /// The exact operation on 64-bit integers, for a step that keeps their type.
    std::function<Operation(const Step&, const StepSetting&)> onWideIntegers;
    bool isDerived = true;
};

auto functionOfValue(Opcode code) {
    return
        [code](const Step&, const Dataset&, const SharedTerm& value) { return functionTerm(code, {value}); };
}

SharedTerm scaleTerm(const Step& step, const Dataset& /*input*/, const SharedTerm& value) {
    return functionTerm(Opcode::Affine, {value}, step.number("gain"), step.number("offset"));
}

/// The bounds that a step's arguments give. For integers, the bounds move inwards to whole numbers.
ValueRange boundsOf(const Step& step, const Dataset& input) {
    const ValueRange given{step.number("low"), step.number("high")};
    return holdsPlainIntegers(input) ? ValueRange{std::ceil(given.low), std::floor(given.high)} : given;
}

void describeClamped(const Step& step, Dataset& dataset) {
    if (holdsPlainIntegers(dataset)) {
        const ScalarTraits& type = traitsOf(dataset.layout.image.type);
        const double count = std::ldexp(1, 8 * type.bytes);
        const double lowest = type.kind == ScalarKind::Signed ? -count / 2 : 0;
        if (const auto [low, high] = boundsOf(step, dataset);
            low > high || high < lowest || low >= lowest + count)
            throw Error(fmt::format(
                "clamp keeps the type, and no {} lies from {} to {}. Put the step scale before it to "
                "get floats.",
                type.name, step.number("low"), step.number("high")));
    }
    dataset.rescale.isIdentity() ? describeAsStored(step, dataset) : describeAsFloats(step, dataset);
}

SharedTerm clampTerm(const Step& step, const Dataset& input, const SharedTerm& value) {
    const auto [low, high] = boundsOf(step, input);
    return functionTerm(Opcode::Minimum,
                        {functionTerm(Opcode::Maximum, {value, constantTerm(low)}), constantTerm(high)});
}

Operation clampWideIntegers(const Step& step, const StepSetting& setting) {
    const auto [low, high] = boundsOf(step, *setting.input);
    const KeyCoding<std::uint64_t> keys(setting.input->layout.image.type, {}, false);
    return IntegerClamp{keys.fill(low), keys.fill(high)};
}

void describeMagnitude(const Step& step, Dataset& dataset) {
    const Dataset input = dataset;
    describeAsDerived(step, dataset);
    if (!input.rescale.isIdentity()) return;
    dataset.layout.image.type = input.layout.image.type;
    dataset.kind = input.kind;
}

Operation dropWideSign(const Step& /*step*/, const StepSetting& setting) {
    return IntegerClamp{.dropsSign = setting.input->layout.image.type == ScalarType::Int64};
}

void describeAsChannelIndex(const Step& step, Dataset& dataset) {
    describeAsMask(step, dataset);
    if (dataset.layout.image.channels > 256) dataset.layout.image.type = ScalarType::UInt16;
    dataset.kind = ValueKind::Labels;
    describeOneChannel(dataset, "label");
}

}  // namespace

std::vector<Filter> valueFilters() {
    return {
        thresholdFilter(),
        {"scale",
         "Scale",
         "Multiplies each value, and then adds to it",
         {{"gain", "Gain", "The factor", 1.0, {-1e300, 1e300}, ValueRange{0, 4}},
          {"offset", "Offset", "What is added", 0.0, {-1e300, 1e300}}},
         PointStep{describeAsDerived, scaleTerm}},
        {"clamp", "Clamp", "Keeps values from low to high", boundParameters(),
         PointStep{describeClamped, clampTerm, clampWideIntegers, false}, requireBoundsInOrder},
        {"abs",
         "Absolute Value",
         "Drops the sign of each value",
         {},
         PointStep{describeMagnitude, functionOfValue(Opcode::Abs), dropWideSign}},
        {"log",
         "Logarithm",
         "The natural logarithm of each value",
         {},
         PointStep{describeAsDerived, functionOfValue(Opcode::Log)}},
        {"argmax",
         "Largest Channel",
         "The index of the largest channel, as labels",
         {},
         SimpleStep{describeAsChannelIndex, [](const Step&, const StepSetting&) { return LargestChannel(); },
                    true}},
    };
}

SharedNode asFloat32(const SharedNode& image) {
    return nodeBy({{image}, [](const std::vector<SharedNode>& operands, const Real3&) {
                       const SharedNode& input = operands.front();
                       Dataset description = input->description();
                       makeFloats(description);
                       description.layout.image.type = ScalarType::Float32;
                       return pointNode("As Floats", input, std::move(description), input->derivation(),
                                        {loadTerm(input), needsDoubles(input->description())});
                   }});
}

namespace {

SharedNode ofChannels(std::string_view title, const SharedNode& image, const std::vector<int>& channels,
                      const std::function<SharedTerm(const SharedTerm&)>& termOf) {
    return nodeBy({{image}, [=](const std::vector<SharedNode>& operands, const Real3&) {
                       const SharedNode& input = operands.front();
                       Dataset description = input->description();
                       makeDerived(description);
                       describeOneChannel(description, {});
                       description.layout.image.channels = std::ssize(channels);
                       description.channelNames.clear();
                       for (const int channel : channels)
                           description.channelNames.push_back(input->description().channelNames.at(channel));
                       return pointNode(
                           title, input, std::move(description), input->derivation(),
                           {termOf(loadTerm(input, channels)), needsDoubles(input->description())});
                   }});
}

}  // namespace

SharedNode channelsOf(const SharedNode& image, const std::vector<int>& channels) {
    return ofChannels("Channels", image, channels, std::identity());
}

SharedNode largestChannelOf(const SharedNode& image) {
    return ofChannels("Largest Value", image, {0}, [image](SharedTerm largest) {
        for (int channel = 1; channel < image->layout().image.channels; ++channel)
            largest = functionTerm(Opcode::Maximum, {largest, loadTerm(image, {channel})});
        return largest;
    });
}

SharedNode foldedIdsOf(const SharedNode& ids) {
    return nodeBy(
        {{ids}, [](const std::vector<SharedNode>& operands, const Real3&) {
             const SharedNode& input = operands.front();
             const FoldedIds folding{traitsOf(input->layout().image.type).kind == ScalarKind::Signed};
             return computedNode({.title = "Ids",
                                  .identity = "folded ids",
                                  .description = input->description(),
                                  .inputs = {input},
                                  .operation = [folding](const Node&, const Subresource&) { return folding; },
                                  .derivation = input->derivation()});
         }});
}

SharedNode octavesOf(const SharedNode& image, const std::vector<int>& channels) {
    return ofChannels("Logarithm", image, channels, [](const SharedTerm& value) {
        const SharedTerm natural =
            functionTerm(Opcode::Log, {functionTerm(Opcode::Maximum, {value, constantTerm(0)})});
        return functionTerm(Opcode::Multiply, {natural, constantTerm(std::numbers::log2e)});
    });
}

SharedNode errorOf(const SharedNode& image, const SharedNode& reference, DifferenceKind kind) {
    return nodeBy(
        {{image, reference}, [kind](const std::vector<SharedNode>& operands, const Real3&) {
             const SharedNode& own = operands.front();
             const SharedNode& other = operands.back();
             if (own->layout().image.size != other->layout().image.size ||
                 own->layout().image.channels != other->layout().image.channels)
                 throw Error(fmt::format("{} and its reference differ in shape.", own->description().name));
             SharedTerm error =
                 functionTerm(kind == DifferenceKind::Relative ? Opcode::RelativeError : Opcode::SignedError,
                              {loadTerm(own), loadTerm(other)});
             if (kind == DifferenceKind::Absolute) error = functionTerm(Opcode::Abs, {error});
             Dataset description = own->description();
             makeDerived(description);
             return pointNode(
                 "Error", own, std::move(description), own->derivation(),
                 {error, needsDoubles(own->description()) || needsDoubles(other->description())});
         }});
}

}  // namespace texelscope
