#include "core/engine/graph/Graph.h"
#include "core/base/Errors.h"
#include "core/base/Text.h"
#include <fmt/format.h>
#include <set>

namespace texelscope {
namespace {

const SharedNode& nodeNamed(const NamedNodes& named, const std::string& name) {
    if (const auto found = named.find(name); found != named.end()) return found->second;
    std::vector<std::string> names;
    for (const auto& entry : named) names.push_back(entry.first);
    throw Error(fmt::format("there is no image called \"{}\". There {} {}.", name,
                            names.size() == 1 ? "is only" : "are", listOfNames(names)));
}

/// The step with its lengths in the input's own measure, and without its names.
Step resolvedFor(Step step, const Dataset& input) {
    step.inputName = step.resultName = {};
    for (std::size_t index = 0; index < step.arguments.size(); ++index)
        if (const auto* const lengths = std::get_if<Lengths>(&step.arguments[index]))
            step.arguments[index] = lengthsFor(step.filter->parameters[index], *lengths, input);
    return step;
}

/// The step with its lengths scaled for a downsampled image, whose texels each stand for a block.
Step scaledTo(Step step, const Real3& block) {
    for (std::size_t index = 0; index < step.arguments.size() && block != Real3{1, 1, 1}; ++index) {
        const Parameter& parameter = step.filter->parameters[index];
        if (parameter.meaning == Parameter::Meaning::TexelCount)
            std::get<double>(step.arguments[index]) /= block.product();
        for (int axis = 0; axis < 3 && parameter.meaning == Parameter::Meaning::TexelLength; ++axis) {
            double& length = std::get<Real3>(step.arguments[index])[axis];
            length /= block[axis];
            if (parameter.scale == Parameter::Scale::Whole) length = (2 * std::floor(length / 2)) + 1;
        }
    }
    return step;
}

SharedNode rebuilt(const SharedNode& node, const Dataset& old, std::map<std::string, SharedNode>& done) {
    if (!node->uses(old)) return node;
    if (const auto found = done.find(node->key()); found != done.end()) return found->second;
    Recipe recipe = *node->recipe();
    for (SharedNode& operand : recipe.operands) operand = rebuilt(operand, old, done);
    return done[node->key()] = nodeBy(std::move(recipe));
}

}  // namespace

SharedNode applyStep(const Step& step, const SharedNode& input, const NamedNodes& named) {
    for (const Parameter& parameter : step.filter->parameters)
        if (parameter.meaning == Parameter::Meaning::ImageName) {
            const std::string& name = step.word(parameter.key);
            if (!name.empty())
                nodeNamed(named, name);
            else if (!parameter.isOptional)
                throw Error(fmt::format("{} needs {}=NAME, which names an image from --with or as=.",
                                        step.filter->name, parameter.key));
        }
    Step resolved = resolvedFor(step, input->description());
    std::vector<std::string> names = resolved.namesRead();
    std::erase_if(names, [&](const std::string& name) { return !named.contains(name); });
    std::vector operands{input};
    for (const std::string& name : names) operands.push_back(named.at(name));
    return nodeBy({operands, [resolved = std::move(resolved), names](const std::vector<SharedNode>& given,
                                                                     const Real3& block) {
                       NamedNodes others;
                       for (std::size_t index = 0; index < names.size(); ++index)
                           others[names[index]] = given[index + 1];
                       return resolved.filter->build(scaledTo(resolved, block), given.front(), others);
                   }});
}

Graph::Graph(SharedNode input, const Steps& steps, NamedNodes otherInputs)
    : m_inputs(std::move(otherInputs)) {
    for (const auto& entry : m_inputs) requireUsableName(entry.first);
    m_inputs.emplace(firstInputName, std::move(input));
    m_named = m_inputs;
    for (const Step& step : steps) append(step);
}

void Graph::append(const Step& step) {
    if (!step.resultName.empty()) requireUsableName(step.resultName);
    if (m_named.contains(step.resultName))
        throw Error(fmt::format("the name \"{}\" is given twice.", step.resultName));
    SharedNode input = step.inputName.empty() ? result() : nodeNamed(m_named, step.inputName);
    SharedNode made = applyStep(step, input, m_named);
    if (!step.resultName.empty()) m_named[step.resultName] = made;
    m_steps.push_back({std::move(input), std::move(made)});
}

const SharedNode& Graph::result() const {
    return m_steps.empty() ? m_inputs.find(firstInputName)->second : m_steps.back().result;
}

Warnings Graph::warnings() const {
    Warnings all;
    for (const auto& [input, made] : m_steps)
        for (const Warning& warning : made->description().warnings) {
            const auto hasIt = [&](const auto& source) {
                return std::ranges::count(source->warnings, warning) > 0;
            };
            if (std::ranges::none_of(made->sources(), hasIt) && std::ranges::count(all, warning) == 0)
                all.push_back(warning);
        }
    return all;
}

std::vector<double>
Graph::millisecondsOfSteps(const std::function<double(const SharedNode&)>& millisecondsOf) const {
    // A node belongs to the first step that needs it. Those of the inputs belong to none.
    std::map<std::string, std::optional<std::size_t>> owners;
    const auto claim = [&](const SharedNode& result, std::optional<std::size_t> step) {
        for (const SharedNode& node : topologicalOrder(result)) owners.emplace(node->key(), step);
    };
    for (const auto& entry : m_inputs) claim(entry.second, std::nullopt);
    for (std::size_t step = 0; step < m_steps.size(); ++step) claim(m_steps[step].result, step);

    std::vector<double> times(m_steps.size());
    for (const SharedNode& node : topologicalOrder(result())) {
        if (!owners[node->key()]) continue;
        std::set steps{*owners[node->key()]};
        for (const SharedNode& fused : node->definition().fused)
            if (const std::optional<std::size_t> owner = owners[fused->key()]) steps.insert(*owner);
        const double each = millisecondsOf(node) / static_cast<double>(steps.size());
        for (const std::size_t step : steps) times[step] += each;
    }
    return times;
}

SharedNode withSourceReplaced(const SharedNode& node, const Dataset& old,
                              const std::shared_ptr<const Dataset>& replacement) {
    std::map<std::string, SharedNode> done{{std::to_string(old.source->version()), sourceNode(replacement)}};
    return rebuilt(node, old, done);
}

bool haveSameOperations(const SharedNode& one, const SharedNode& other) {
    const auto kindOf = [](const SharedNode& node) {
        std::vector<std::size_t> kind;
        if (node->isSource()) return kind;
        const Operation operation = node->operation({});
        kind.push_back(operation.index());
        if (const auto* const program = std::get_if<Program>(&operation))
            for (const Instruction& instruction : program->instructions)
                kind.push_back(static_cast<std::size_t>(instruction.code));
        return kind;
    };
    return std::ranges::equal(topologicalOrder(one), topologicalOrder(other), {}, kindOf, kindOf);
}

}  // namespace texelscope
