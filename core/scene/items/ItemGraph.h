#pragma once

#include "core/engine/graph/Graph.h"
#include "core/scene/items/Stack.h"

#include <exception>

namespace texelscope {

/// What another item gives to a step that reads it: a node, or the reason why there is none for now.
struct InputNode {
    SharedNode node;
    std::string fault;

    bool operator==(const InputNode&) const = default;
};

using InputNodes = std::map<std::string, InputNode, std::less<>>;

/// The nodes of an item's steps. The graph ends before the first step that cannot run, since the steps after
/// that one would work on another image than the user meant.
struct ItemGraph {
    struct Fault {
        int stepId = 0;
        std::string_view title;
        std::exception_ptr failure;
        /// The step is sound, and runs again once an image that it reads is back.
        bool awaitsInput = false;
    };

    ItemGraph() = default;
    explicit ItemGraph(const SharedNode& input, const Stack& stack = {}, const InputNodes& others = {});

    const SharedNode& result() const { return nodes->result(); }
    /// The index of a step in `nodes`. Nothing if the step has not run.
    std::optional<std::size_t> indexOf(int stepId) const;

    std::shared_ptr<const Graph> nodes;
    /// The steps in `nodes`.
    Stack applied;
    std::optional<Fault> fault;
};

/// Whether two nodes differ by more than the versions of a live item.
bool differInSteps(const Node& one, const Node& other);

}  // namespace texelscope
