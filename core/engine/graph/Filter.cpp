#include "core/engine/graph/Filter.h"

#include "core/base/Text.h"
#include "core/engine/steps/Filters.h"

#include <fmt/format.h>

#include <algorithm>

namespace texelscope {
namespace {

using Assignments = std::vector<std::pair<std::string, std::string>>;

/// A comma ends one, unless a backslash comes before it.
Assignments splitAssignments(std::string_view text) {
    std::vector<std::string> pieces(1);
    for (const char letter : text) {
        if (letter != ',')
            pieces.back() += letter;
        else if (pieces.back().ends_with('\\'))
            pieces.back().back() = ',';
        else
            pieces.emplace_back();
    }
    Assignments assignments;
    for (const std::string_view piece : pieces) {
        if (trimmed(piece).empty()) continue;
        const std::size_t equals = piece.find('=');
        if (equals == std::string_view::npos)
            throw Error(fmt::format("\"{}\" should be key=value.{}", piece,
                                    toNumber<double>(piece)
                                        ? " Write decimals with a point, and values for each axis as 2x2x1."
                                        : ""));
        const std::string_view key = trimmed(piece.substr(0, equals));
        if (std::ranges::count(assignments, key, &Assignments::value_type::first) > 0)
            throw Error(fmt::format("{} is given twice.", key));
        assignments.emplace_back(key, trimmed(piece.substr(equals + 1)));
    }
    return assignments;
}

Step stepWith(SharedFilter filter, Assignments assignments) {
    if (filter->name == kernelFilterName) {
        const auto file = std::ranges::find(assignments, "file", &Assignments::value_type::first);
        if (file == assignments.end()) throw Error("it needs a file, as in kernel:file=my.cu.");
        filter = kernelFilterFrom(file->second);
        assignments.erase(file);
    }
    Step step(filter);
    std::vector<std::string_view> keys;
    for (const Parameter& parameter : filter->parameters) keys.emplace_back(parameter.key);
    if (keys.empty() && !assignments.empty()) throw Error("it has no parameters.");
    for (const auto& [key, value] : assignments) {
        const std::size_t index = parseChoice(key, keys, "a parameter");
        step.arguments[index] = parseArgument(filter->parameters[index], value);
    }
    if (filter->check) filter->check(step);
    return step;
}

}  // namespace

const std::vector<std::vector<SharedFilter>>& filterGroups() {
    static const auto groups = [] {
        std::vector<std::vector<SharedFilter>> all;
        for (const std::vector<Filter>& group : {smoothingFilters(),
                                                 morphologyFilters(),
                                                 edgeFilters(),
                                                 valueFilters(),
                                                 gridFilters(),
                                                 fieldFilters(),
                                                 {kernelFilter()}}) {
            all.emplace_back();
            for (const Filter& filter : group) all.back().push_back(std::make_shared<const Filter>(filter));
        }
        return all;
    }();
    return groups;
}

SharedFilter filterNamed(std::string_view name) {
    std::vector<SharedFilter> all;
    for (const auto& group : filterGroups()) all.insert(all.end(), group.begin(), group.end());
    std::vector<std::string_view> names(all.size());
    std::ranges::transform(all, names.begin(), &Filter::name);
    return all[parseChoice(name, names, "a filter step")];
}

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
    const auto allowed = [&](double value) {
        const bool whole = parameter.scale == Parameter::Scale::Whole;
        if (std::isnan(value) || value < parameter.allowed.low || value > parameter.allowed.high ||
            (whole && value != std::floor(value)))
            throw Error(fmt::format("{} is {}, and should be {}from {} to {}.", parameter.key, value,
                                    whole ? "a whole number " : "", parameter.allowed.low,
                                    parameter.allowed.high));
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

Step::Step(SharedFilter kind) : filter(std::move(kind)) {
    for (const Parameter& parameter : filter->parameters) arguments.push_back(parameter.initial);
}

Step::Step(SharedFilter kind, const Step& like) : Step(std::move(kind)) {
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const Parameter& parameter = filter->parameters[index];
        const auto& theirs = like.filter->parameters;
        const auto same = std::ranges::find(theirs, parameter.key, &Parameter::key);
        // One that was left alone follows its new initial value, and so does one that no longer fits.
        if (same != theirs.end() && like.argument(same->key) != same->initial)
            failureOf([&] {
                arguments[index] = parseArgument(parameter, argumentText(*same, like.argument(same->key)));
            });
    }
}

const Argument& Step::argument(std::string_view key) const {
    return arguments.at(std::ranges::find(filter->parameters, key, &Parameter::key) -
                        filter->parameters.begin());
}

std::optional<Step> Step::preparation() const {
    return filter->preparation ? filter->preparation(*this) : std::nullopt;
}

bool Step::operator==(const Step& other) const {
    const bool sameReference =
        reference && other.reference ? *reference == *other.reference : reference == other.reference;
    return filter == other.filter && arguments == other.arguments && sameReference;
}

Step Step::parse(std::string_view text, const std::optional<std::filesystem::path>& file) {
    const std::size_t colon = std::min(text.find(':'), text.size());
    const SharedFilter filter = filterNamed(trimmed(text.substr(0, colon)));
    try {
        Assignments assignments = splitAssignments(text.substr(std::min(colon + 1, text.size())));
        if (file) assignments.emplace_back("file", file->string());
        return stepWith(filter, assignments);
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", text, error.what()));
    }
}

std::string Step::text() const {
    std::string whole = textWithoutFile();
    if (!filter->kernel) return whole;
    whole += whole == filter->name ? ":file=" : ",file=";
    for (const char letter : filter->kernel->path.string()) (whole += letter == ',' ? "\\" : "") += letter;
    return whole;
}

std::string Step::textWithoutFile() const {
    std::vector<std::string> assignments;
    for (std::size_t index = 0; index < arguments.size(); ++index)
        if (const Parameter& parameter = filter->parameters[index]; arguments[index] != parameter.initial)
            assignments.push_back(
                fmt::format("{}={}", parameter.key, argumentText(parameter, arguments[index])));
    return fmt::format("{}{}{}", filter->name, assignments.empty() ? "" : ":", fmt::join(assignments, ","));
}

}  // namespace texelscope
