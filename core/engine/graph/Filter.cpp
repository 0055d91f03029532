#include "core/engine/graph/Filter.h"

#include "core/base/Text.h"
#include "core/engine/steps/Filters.h"

#include <fmt/format.h>

#include "core/engine/steps/Expression.h"
#include "core/engine/textures/Compression.h"
#include <algorithm>
#include <cmath>

namespace texelscope {
namespace {

using Assignments = std::vector<std::pair<std::string, std::string>>;

constexpr std::string_view inputKey = "from";
constexpr std::string_view resultKey = "as";

/// Cuts `key=value,key=value` at its commas. A comma belongs to the value if a backslash comes before it, if
/// it is inside an expression's brackets, or if a list of channels goes on.
std::vector<std::string> splitAtCommas(std::string_view text, const Filter& filter) {
    std::vector<std::string> parts(1);
    for (std::size_t index = 0; index < text.size(); ++index) {
        std::string& part = parts.back();
        const auto means = [&](Parameter::Meaning meaning) {
            const auto found =
                std::ranges::find(filter.parameters, splitAt(part, "=").front(), &Parameter::key);
            return found != filter.parameters.end() && found->meaning == meaning;
        };
        const auto isInValue = [&] {
            const bool isAssignment =
                splitAt(text.substr(index + 1), ",").front().find('=') != std::string_view::npos;
            if (means(Parameter::Meaning::Expression))
                return !isAssignment || std::ranges::count(part, '(') > std::ranges::count(part, ')');
            return !isAssignment && means(Parameter::Meaning::Channels);
        };
        if (text[index] == ',' && part.ends_with('\\'))
            part.back() = ',';
        else if (text[index] != ',' || isInValue())
            part += text[index];
        else
            parts.emplace_back();
    }
    return parts;
}

Assignments splitAssignments(std::string_view text, const Filter& filter) {
    constexpr std::size_t longest = 1 << 14;
    if (text.size() > longest)
        throw Error(fmt::format("a step has at most {} characters, and an expression {}.", longest,
                                maxExpressionLength));
    Assignments assignments;
    for (const std::string_view piece : splitAtCommas(text, filter)) {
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
    if (filter->fromFile) {
        const auto file = std::ranges::find(assignments, "file", &Assignments::value_type::first);
        if (file == assignments.end())
            throw Error(fmt::format("it needs a file, as in {}:file=PATH.", filter->name));
        filter = filter->fromFile(file->second);
        assignments.erase(file);
    }
    Step step(filter);
    std::vector<std::string_view> keys;
    for (const Parameter& parameter : filter->parameters) keys.emplace_back(parameter.key);
    keys.insert(keys.end(), {inputKey, resultKey});
    for (const auto& [key, value] : assignments) {
        if (filter->parameters.empty() && std::ranges::count(keys, key) == 0)
            throw Error("it has no parameters, but for from and as.");
        const std::size_t index = parseChoice(key, keys, "a parameter");
        if (index < step.arguments.size()) {
            step.arguments[index] = parseArgument(filter->parameters[index], value);
            continue;
        }
        if (keys[index] == resultKey || value != firstInputName) requireUsableName(value);
        (keys[index] == inputKey ? step.inputName : step.resultName) = value;
    }
    if (filter->check) filter->check(step);
    return step;
}

std::string withCommasEscaped(std::string_view value) {
    return fmt::format("{}", fmt::join(splitAt(value, ","), "\\,"));
}

}  // namespace

void requireUsableName(std::string_view name) {
    if (name == "v" || name == firstInputName)
        throw Error(fmt::format("the name \"{}\" always stands for {}. Choose another.", name,
                                name == "v" ? "a step's own input" : "the first input"));
    if (namesIn(name) != std::vector{std::string(name)})
        throw Error(fmt::format("\"{}\" cannot name an image. A name has letters, digits and underscores, "
                                "and does not start with a digit.",
                                name));
}

const std::vector<std::vector<SharedFilter>>& filterGroups() {
    static const auto groups = [] {
        std::vector<std::vector<SharedFilter>> all;
        for (const std::vector<Filter>& group : {smoothingFilters(),
                                                 morphologyFilters(),
                                                 edgeFilters(),
                                                 valueFilters(),
                                                 objectFilters(),
                                                 combiningFilters(),
                                                 gridFilters(),
                                                 fieldFilters(),
                                                 {lutFilter(), compressFilter()},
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

Step::Step(SharedFilter kind) : filter(std::move(kind)) {
    for (const Parameter& parameter : filter->parameters) arguments.push_back(parameter.initial);
}

Step::Step(SharedFilter kind, const Step& like) : Step(std::move(kind)) {
    inputName = like.inputName;
    resultName = like.resultName;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const Parameter& parameter = filter->parameters[index];
        const auto& theirs = like.filter->parameters;
        const auto same = std::ranges::find(theirs, parameter.key, &Parameter::key);
        // An argument that was left at its initial value follows its new initial value, and so does one that
        // no longer fits.
        if (same != theirs.end() && like.argument(same->key) != same->initial)
            failureOf([&] {
                arguments[index] = parseArgument(parameter, argumentText(*same, like.argument(same->key)));
            });
    }
}

double Step::number(std::string_view key) const {
    const Argument& own = argument(key);
    return std::holds_alternative<std::string>(own) ? std::nan("") : std::get<double>(own);
}

const Argument& Step::argument(std::string_view key) const {
    return arguments.at(std::ranges::find(filter->parameters, key, &Parameter::key) -
                        filter->parameters.begin());
}

std::vector<std::string> Step::namesRead() const {
    std::vector<std::string> names;
    const auto add = [&](const std::string& name) {
        if (!name.empty() && name != "v" && std::ranges::count(names, name) == 0) names.push_back(name);
    };
    add(inputName);
    for (const Parameter& parameter : filter->parameters) {
        if (parameter.meaning == Parameter::Meaning::ImageName) add(word(parameter.key));
        if (parameter.meaning == Parameter::Meaning::Expression)
            std::ranges::for_each(namesIn(word(parameter.key)), add);
    }
    return names;
}

Step Step::parse(std::string_view text, const std::optional<std::filesystem::path>& file) {
    const std::size_t colon = std::min(text.find(':'), text.size());
    const SharedFilter filter = filterNamed(trimmed(text.substr(0, colon)));
    try {
        Assignments assignments = splitAssignments(text.substr(std::min(colon + 1, text.size())), *filter);
        if (file) assignments.emplace_back("file", file->string());
        return stepWith(filter, assignments);
    } catch (const Error& error) {
        // An expression's error quotes the place itself.
        constexpr std::size_t longest = 200;
        const bool quotes = text.size() <= longest && dynamic_cast<const ExpressionError*>(&error) == nullptr;
        throw Error(fmt::format("{}: {}", quotes ? text : filter->name, error.what()));
    }
}

std::string Step::text() const {
    std::string whole = textWithoutFile();
    if (!filter->file) return whole;
    return whole + (whole == filter->name ? ":file=" : ",file=") +
           withCommasEscaped(filter->file->path.string());
}

std::string Step::textWithoutFile() const {
    std::vector<std::string> assignments;
    for (const auto& [key, name] : {std::pair(inputKey, inputName), {resultKey, resultName}})
        if (!name.empty()) assignments.push_back(fmt::format("{}={}", key, name));
    for (std::size_t index = 0; index < arguments.size(); ++index)
        if (const Parameter& parameter = filter->parameters[index]; arguments[index] != parameter.initial)
            assignments.push_back(
                fmt::format("{}={}", parameter.key, argumentText(parameter, arguments[index])));
    return fmt::format("{}{}{}", filter->name, assignments.empty() ? "" : ":", fmt::join(assignments, ","));
}

}  // namespace texelscope
