#include "core/engine/Filter.h"

#include "core/data/Text.h"
#include "core/engine/filters/Filters.h"

#include <fmt/format.h>

#include <algorithm>

namespace texelscope {
namespace {

template <class Row>
std::vector<std::string_view> columnOf(std::span<const Row> rows, std::string_view Row::* column) {
    std::vector<std::string_view> words;
    for (const Row& row : rows) words.push_back(row.*column);
    return words;
}

void assignArguments(Step& step, std::string_view assignments) {
    const std::span parameters(step.filter->parameters);
    std::vector<bool> given(parameters.size());
    for (const std::string_view assignment : splitWords(assignments, ",")) {
        const auto sides = splitAt(assignment, "=");
        if (sides.size() != 2)
            throw Error(fmt::format("\"{}\" should be key=value.{}", assignment,
                                    toNumber<double>(assignment)
                                        ? " Write decimals with a point, and values for each axis as 2x2x1."
                                        : ""));
        const std::size_t index = parseChoice(sides[0], columnOf(parameters, &Parameter::key), "a parameter");
        if (given[index]) throw Error(fmt::format("{} is given twice.", sides[0]));
        given[index] = true;
        step.arguments[index] = parseArgument(parameters[index], sides[1]);
    }
}

}  // namespace

std::span<const Filter> filters() {
    static const std::array table{gaussianFilter()};
    return table;
}

std::size_t parseChoice(std::string_view word, std::span<const std::string_view> choices,
                        std::string_view what) {
    const auto found = std::ranges::find(choices, lowercased(word));
    if (found == choices.end())
        throw Error(
            fmt::format("{} cannot be \"{}\". Choose from: {}.", what, word, fmt::join(choices, ", ")));
    return found - choices.begin();
}

Argument parseArgument(const Parameter& parameter, std::string_view text) {
    if (std::holds_alternative<std::size_t>(parameter.initial))
        return parseChoice(text, parameter.choices, parameter.key);
    const auto allowed = [&](double value) {
        if (value < parameter.allowed.low || value > parameter.allowed.high)
            throw Error(fmt::format("{} is {}, and should be from {} to {}.", parameter.key, value,
                                    parameter.allowed.low, parameter.allowed.high));
        return value;
    };
    if (std::holds_alternative<double>(parameter.initial)) return allowed(parseReal(text, parameter.key));
    const Real3 values = parsePerAxis(text, parameter.key, parameter.allowed.low);
    return Real3{allowed(values.x), allowed(values.y), allowed(values.z)};
}

std::string argumentText(const Parameter& parameter, const Argument& argument) {
    if (const auto* choice = std::get_if<std::size_t>(&argument))
        return std::string(parameter.choices[*choice]);
    if (const auto* number = std::get_if<double>(&argument)) return fmt::format("{}", *number);
    const auto [x, y, z] = std::get<Real3>(argument);
    return x == y && y == z ? fmt::format("{}", x) : fmt::format("{}x{}x{}", x, y, z);
}

Step::Step(const Filter& kind) : filter(&kind) {
    for (const Parameter& parameter : kind.parameters) arguments.push_back(parameter.initial);
}

bool Step::operator==(const Step& other) const {
    const bool sameReference =
        reference && other.reference ? *reference == *other.reference : reference == other.reference;
    return filter == other.filter && arguments == other.arguments && sameReference;
}

Step Step::parse(std::string_view text) {
    const std::size_t colon = text.find(':');
    Step step(filters()[parseChoice(trimmed(text.substr(0, colon)), columnOf(filters(), &Filter::name),
                                    "a filter step")]);
    try {
        if (colon != std::string_view::npos) assignArguments(step, text.substr(colon + 1));
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", text, error.what()));
    }
    return step;
}

}  // namespace texelscope
