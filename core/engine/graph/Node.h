#pragma once

#include "core/backend/Operation.h"
#include "core/data/Dataset.h"
#include <functional>
#include <string_view>

namespace texelscope {

class Node;
struct Formula;
using SharedNode = std::shared_ptr<const Node>;

/// The names of the filters that have made another quantity of a file's values, in their order.
using Derivation = std::vector<std::string_view>;

/// What a computed node is made of.
struct NodeDefinition {
    /// Names the result in the memory ledger and on the timeline, such as "Gaussian".
    std::string_view title;
    /// Everything that the value depends on besides the inputs, as text. The text goes into the node's key.
    std::string identity;
    Dataset description;
    /// The nodes that the operation reads. There is at least one.
    std::vector<SharedNode> inputs;
    /// Gives the operation that computes one image of the node.
    std::function<Operation(const Node&, const Subresource&)> operation;
    Derivation derivation;
    /// A point step's value in terms of its inputs, which a later point step can fuse into its own.
    std::shared_ptr<const Formula> formula;
    /// The point steps that are fused into this node, and so are computed as part of it.
    std::vector<SharedNode> fused;
};

/// How a step was applied, so that a preview can apply it again to coarser images.
struct Recipe {
    std::vector<SharedNode> operands;
    /// Applies the step to other operands. Each texel of the new operands stands for `block` texels of the
    /// original ones.
    std::function<SharedNode(const std::vector<SharedNode>& operands, const Real3& block)> apply;
};

/// A source, or an operation on any number of other nodes. A node only describes a value, and never changes.
class Node {
public:
    explicit Node(std::shared_ptr<const Dataset> source);
    explicit Node(NodeDefinition definition);
    Node(Node node, Recipe recipe);

    /// A hash of all that the value depends on. Results are kept under it.
    const std::string& key() const { return m_key; }
    /// A hash that stays the same while a step's arguments are edited, or a live item gets new versions.
    const std::string& lineage() const { return m_lineage; }

    /// What the node holds. A fill value has become NaN. Only a source's description can be read from.
    const Dataset& description() const { return m_definition->description; }
    const Layout& layout() const { return description().layout; }

    bool isSource() const { return inputs().empty(); }
    const std::vector<SharedNode>& inputs() const { return m_definition->inputs; }
    /// The dataset that the node's first inputs lead back to, as its file has it.
    const std::shared_ptr<const Dataset>& source() const { return m_sources.front(); }
    /// Every dataset that the node is made from, starting with `source()`.
    const std::vector<std::shared_ptr<const Dataset>>& sources() const { return m_sources; }
    bool uses(const Dataset& dataset) const;

    /// The node's name for people, such as "head.nii › Gaussian".
    std::string label() const;
    const Derivation& derivation() const { return m_definition->derivation; }
    /// Whether the values are no longer the quantity that the source holds.
    bool isDerived() const { return !derivation().empty(); }

    // The members from here on must not be called on a source node.

    const NodeDefinition& definition() const { return *m_definition; }
    Operation operation(const Subresource& image) const { return m_definition->operation(*this, image); }
    Footprint::Kind footprintKind() const { return m_footprintKind; }
    /// The recipe that made the node, or null for a node inside a step of several stages.
    const Recipe* recipe() const { return m_recipe.get(); }

private:
    std::shared_ptr<const NodeDefinition> m_definition;
    std::shared_ptr<const Recipe> m_recipe;
    std::vector<std::shared_ptr<const Dataset>> m_sources;
    std::string m_key;
    std::string m_lineage;

    Footprint::Kind m_footprintKind = Footprint::Kind::Point;
};

SharedNode sourceNode(std::shared_ptr<const Dataset> dataset);
SharedNode computedNode(NodeDefinition definition);

/// Applies a recipe to its own operands, and gives a node that remembers it.
SharedNode nodeBy(Recipe recipe);

/// A node and all that it is computed from, each once, with inputs before the nodes that read them.
std::vector<SharedNode> topologicalOrder(const SharedNode& node);

}  // namespace texelscope
