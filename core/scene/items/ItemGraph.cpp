#include "core/scene/items/ItemGraph.h"

#include "core/base/Errors.h"

#include <fmt/format.h>

#include <algorithm>

namespace texelscope {
namespace {

/// Why an image that a step reads is missing for now. Empty if none is.
std::string missingInputOf(const Step& step, const Stack& stack, const InputNodes& others) {
    for (const Parameter& parameter : step.filter->parameters)
        if (parameter.meaning == Parameter::Meaning::ImageName && !parameter.isOptional &&
            step.word(parameter.key).empty())
            return fmt::format("Choose an image for {}.", parameter.label);
    for (const std::string& name : step.namesRead()) {
        const auto maker = std::ranges::find_if(
            stack, [&](const StackEntry& entry) { return entry.step.resultName == name; });
        if (maker != stack.end()) {
            if (!maker->runs()) return fmt::format("The step that makes {} is not running.", name);
        } else if (const auto other = others.find(name); other != others.end() && !other->second.node) {
            return fmt::format("The input {} is missing. {}", name, other->second.fault);
        }
    }
    return {};
}

}  // namespace

ItemGraph::ItemGraph(const SharedNode& input, const Stack& stack, const InputNodes& others) {
    NamedNodes named;
    for (const std::string& name : outerNamesOf(stack))
        if (const auto other = others.find(name); other != others.end() && other->second.node)
            named[name] = other->second.node;
    Graph graph(input, {}, std::move(named));
    for (const StackEntry& entry : stack) {
        if (!entry.runs()) continue;
        const std::string missing = missingInputOf(entry.step, stack, others);
        const std::exception_ptr failure = failureOf([&] {
            if (!missing.empty()) throw Error(missing);
            graph.append(entry.step);
        });
        if (failure) {
            fault = Fault{entry.id, entry.step.filter->title, failure, !missing.empty()};
            break;
        }
        applied.push_back(entry);
    }
    nodes = std::make_shared<const Graph>(std::move(graph));
}

std::optional<std::size_t> ItemGraph::indexOf(int stepId) const {
    const auto found = std::ranges::find(applied, stepId, &StackEntry::id);
    if (found == applied.end()) return std::nullopt;
    return static_cast<std::size_t>(found - applied.begin());
}

bool differInSteps(const Node& one, const Node& other) {
    return one.key() != other.key() && (one.lineage() != other.lineage() || one.sources() == other.sources());
}

}  // namespace texelscope
