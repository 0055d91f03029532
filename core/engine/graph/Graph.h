#pragma once

#include "core/engine/graph/Filter.h"

namespace texelscope {

/// The nodes that a list of steps makes of its inputs.
class Graph {
public:
    /// Builds the nodes of the steps. Throws Error if a step cannot take its inputs.
    Graph(SharedNode input, const Steps& steps = {}, NamedNodes otherInputs = {});
    Graph(std::shared_ptr<const Dataset> input, const Steps& steps = {}, NamedNodes otherInputs = {})
        : Graph(sourceNode(std::move(input)), steps, std::move(otherInputs)) {}

    /// Adds a step after the others. If that throws, the graph is as it was.
    void append(const Step& step);

    std::size_t stepCount() const { return m_steps.size(); }
    /// The result of the last step, or without steps the input.
    const SharedNode& result() const;
    const SharedNode& resultOf(std::size_t step) const { return m_steps.at(step).result; }
    const SharedNode& inputOf(std::size_t step) const { return m_steps.at(step).input; }
    /// The images that a further step could name.
    const NamedNodes& named() const { return m_named; }

    /// What the steps have to say about their inputs.
    Warnings warnings() const;

    /// Divides the compute times of the result's nodes among the steps. Steps that run as one kernel get
    /// equal parts of its time, and a step that the result does not need gets 0.
    std::vector<double>
    millisecondsOfSteps(const std::function<double(const SharedNode&)>& millisecondsOf) const;

private:
    struct AppliedStep {
        SharedNode input;
        SharedNode result;
    };

    NamedNodes m_inputs;
    NamedNodes m_named;
    std::vector<AppliedStep> m_steps;
};

/// The node of one step's result. The step's `inputName` and `resultName` are left to Graph.
SharedNode applyStep(const Step& step, const SharedNode& input, const NamedNodes& named = {});

/// The node that the same steps make if one of its sources is replaced by another dataset.
SharedNode withSourceReplaced(const SharedNode& node, const Dataset& old,
                              const std::shared_ptr<const Dataset>& replacement);

/// Whether two graphs compute by the same operations. One graph over labels and one over a quantity do,
/// unless a step keeps labels from blending.
bool haveSameOperations(const SharedNode& one, const SharedNode& other);

}  // namespace texelscope
