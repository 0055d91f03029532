#include "core/engine/graph/Parameter.h"
#include "core/base/Errors.h"
#include "core/base/Pattern.h"
#include "core/base/Text.h"
#include "core/data/geometry/Alignment.h"
#include <cmath>
#include <fmt/ranges.h>

namespace texelscope {
namespace {

double requireAllowed(const Parameter& parameter, double value, std::string_view measure = "") {
    const bool whole = parameter.scale == Parameter::Scale::Whole;
    if (std::isnan(value) || value < parameter.allowed.low || value > parameter.allowed.high ||
        (whole && value != std::floor(value)))
        throw Error(fmt::format("{} is {}{}, and should be {}from {} to {}.", parameter.key, value, measure,
                                whole ? "a whole number " : "", parameter.allowed.low,
                                parameter.allowed.high));
    return value;
}

bool isLength(const Parameter& parameter) {
    return parameter.meaning == Parameter::Meaning::TexelLength ||
           parameter.meaning == Parameter::Meaning::WorldLength;
}

/// Reads 1.5um, 1x1x2um or 500nmx500nmx2um. Gives nothing for text without a unit.
std::optional<Lengths> lengthsIn(const Parameter& parameter, std::string_view text) {
    static const Pattern withUnit(R"(^([\d.]+(?:[eE][-+]?\d+)?)\s*([^\d\s.eE+-]\D*)$)");
    std::vector<std::pair<std::string_view, std::string_view>> parts;
    Lengths lengths;
    for (const std::string_view part : splitAt(text, "xX")) {
        const std::vector<Pattern::Match> matches = withUnit.matchesIn(part);
        const auto& [number, unit] =
            parts.emplace_back(matches.empty() ? part : matches[0][1], matches.empty() ? "" : matches[0][2]);
        if (unit.empty()) continue;
        if (!lengthUnit(unit))
            throw Error(fmt::format("{} has the unit \"{}\", which is no length such as nm, um, mm or km.",
                                    parameter.key, unit));
        lengths.unit = unitSymbol(unit);
    }
    if (lengths.unit.empty()) return std::nullopt;
    std::vector<double> values;
    for (const auto& [number, unit] : parts) {
        values.push_back(parseFinite(number, parameter.key) * lengthRatio(unit, lengths.unit));
        if (values.back() < 0) throw Error(fmt::format("{} cannot be negative.", parameter.key));
    }
    lengths.values = parsePerAxis(fmt::format("{}", fmt::join(values, "x")), parameter.key, 0);
    return lengths;
}

std::string perAxisText(const Real3& values) {
    const auto [x, y, z] = values;
    return x == y && y == z ? fmt::format("{}", x) : fmt::format("{}x{}x{}", x, y, z);
}

}  // namespace

std::size_t parseChoice(std::string_view word, std::span<const std::string_view> choices,
                        std::string_view what) {
    auto found = std::ranges::find(choices, word);
    if (found == choices.end()) found = std::ranges::find(choices, lowercased(word));
    if (found == choices.end())
        throw Error(
            fmt::format("{} cannot be \"{}\". Choose from: {}.", what, word, fmt::join(choices, ", ")));
    return found - choices.begin();
}

Argument parseArgument(const Parameter& parameter, std::string_view text) {
    if (std::holds_alternative<std::size_t>(parameter.initial))
        return parseChoice(text, parameter.choices, parameter.key);
    if (std::holds_alternative<std::string>(parameter.initial)) return std::string(trimmed(text));
    if (parameter.meaning == Parameter::Meaning::NumberOrNan && lowercased(trimmed(text)) == "nan")
        return std::string("nan");
    if (std::holds_alternative<double>(parameter.initial))
        return requireAllowed(parameter, parseReal(text, parameter.key));
    if (const std::optional<Lengths> lengths =
            isLength(parameter) ? lengthsIn(parameter, text) : std::nullopt)
        return *lengths;
    const Real3 values = parsePerAxis(text, parameter.key, parameter.allowed.low);
    return Real3{requireAllowed(parameter, values.x), requireAllowed(parameter, values.y),
                 requireAllowed(parameter, values.z)};
}

std::string argumentText(const Parameter& parameter, const Argument& argument) {
    if (const auto* choice = std::get_if<std::size_t>(&argument))
        return std::string(parameter.choices[*choice]);
    if (const auto* number = std::get_if<double>(&argument)) return fmt::format("{}", *number);
    if (const auto* word = std::get_if<std::string>(&argument)) return *word;
    if (const auto* lengths = std::get_if<Lengths>(&argument))
        return perAxisText(lengths->values) + lengths->unit;
    return perAxisText(std::get<Real3>(argument));
}

Real3 lengthsFor(const Parameter& parameter, const Lengths& lengths, const Dataset& dataset) {
    const Geometry& geometry = dataset.geometry;
    const auto refuse = [&](std::string_view cause) {
        throw Error(
            fmt::format("{}={} has a unit, but {}", parameter.key, argumentText(parameter, lengths), cause));
    };
    if (geometry.spacingAssumed || !lengthUnit(geometry.unit))
        refuse(fmt::format(
            "{} does not state its spacing as a length. Give it --spacing and --unit, or leave out the unit.",
            dataset.name));
    Real3 result = lengths.values * lengthRatio(lengths.unit, geometry.unit);
    for (int axis = 0; axis < 3 && parameter.meaning == Parameter::Meaning::TexelLength; ++axis) {
        if (dataset.layout.image.size[axis] == 1 || result[axis] == 0) {
            result[axis] = parameter.allowed.low;
            continue;
        }
        if (axis == 2 && geometry.sliceStepAssumed)
            refuse(fmt::format("the step between the slices of {} is a guess. Give it --spacing.",
                               dataset.name));
        if (isUneven(dataset, axis))
            refuse(fmt::format("{} is unevenly spaced along {}. Put the step resample:spacing= before it.",
                               dataset.name, "xyz"[axis]));
        double texels = result[axis] / geometry.spacing[axis];
        if (parameter.scale == Parameter::Scale::Whole)
            texels = std::max(std::round(texels), parameter.allowed.low);
        result[axis] = requireAllowed(parameter, texels, fmt::format(" texels along {}", "xyz"[axis]));
    }
    return result;
}

}  // namespace texelscope
