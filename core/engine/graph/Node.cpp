#include "core/engine/graph/Node.h"
#include "core/base/Digest.h"
#include "core/base/Text.h"
#include "core/data/sources/Conversion.h"
#include "core/engine/live/LiveSource.h"
#include "core/engine/paint/PaintedSource.h"
#include <fmt/format.h>
#include <set>

namespace texelscope {
namespace {

/// What a step may depend on besides an input's texels. One file's texels may be taken for labels or for a
/// quantity.
std::string meaningOf(const Dataset& dataset) {
    const Geometry& geometry = dataset.geometry;
    std::string text =
        fmt::format(" {} {} {} {}", static_cast<int>(dataset.kind), formatSize(dataset.layout.image.size),
                    dataset.layout.frames, geometry.unit);
    const std::array placement{geometry.spacing, geometry.origin, geometry.direction.x, geometry.direction.y,
                               geometry.direction.z};
    text.append(reinterpret_cast<const char*>(placement.data()), sizeof placement);
    return text;
}

void addInOrder(const SharedNode& node, std::set<std::string_view>& seen, std::vector<SharedNode>& order) {
    if (!seen.insert(node->key()).second) return;
    for (const SharedNode& input : node->inputs()) addInOrder(input, seen, order);
    order.push_back(node);
}

}  // namespace

Node::Node(std::shared_ptr<const Dataset> source)
    : m_definition(std::make_shared<const NodeDefinition>(
          NodeDefinition{.description = source->fill ? converted(*source, source->valueType()) : *source})),
      m_key(std::to_string(source->source ? source->source->version() : 0)) {
    const LiveSource* const live = LiveSource::of(*source);
    m_lineage = live != nullptr ? "live " + live->name() : m_key;
    const PaintedSource* const painted = PaintedSource::of(*source);
    m_sources.push_back(std::move(source));
    if (painted == nullptr) return;
    m_lineage = painted->lineage();
    m_sources.push_back(painted->original());
}

Node::Node(NodeDefinition definition) {
    std::string key = definition.identity + meaningOf(definition.description);
    std::string lineage(definition.title);
    for (const SharedNode& input : definition.inputs) {
        key += '\n' + input->key() + ' ' + meaningOf(input->description());
        lineage += '\n' + input->lineage();
        for (const std::shared_ptr<const Dataset>& source : input->sources())
            if (!uses(*source)) m_sources.push_back(source);
    }
    definition.description.isFiltered = true;
    m_definition = std::make_shared<const NodeDefinition>(std::move(definition));
    m_key = digestOf(key);
    m_lineage = digestOf(lineage);
    m_footprintKind = footprintOf(operation({})).kind();
}

Node::Node(Node node, Recipe recipe) : Node(std::move(node)) {
    m_recipe = std::make_shared<const Recipe>(std::move(recipe));
}

bool Node::uses(const Dataset& dataset) const {
    return std::ranges::any_of(m_sources, [&](const auto& own) { return own->source == dataset.source; });
}

std::string Node::label() const {
    return isSource() ? source()->name : fmt::format("{} › {}", source()->name, m_definition->title);
}

SharedNode sourceNode(std::shared_ptr<const Dataset> dataset) {
    return std::make_shared<const Node>(std::move(dataset));
}

SharedNode computedNode(NodeDefinition definition) {
    return std::make_shared<const Node>(std::move(definition));
}

SharedNode nodeBy(Recipe recipe) {
    SharedNode node = recipe.apply(recipe.operands, {1, 1, 1});
    // A step that has nothing to do gives one of its operands.
    if (std::ranges::count(recipe.operands, node) > 0) return node;
    return std::make_shared<const Node>(*node, std::move(recipe));
}

std::vector<SharedNode> topologicalOrder(const SharedNode& node) {
    std::set<std::string_view> seen;
    std::vector<SharedNode> order;
    addInOrder(node, seen, order);
    return order;
}

}  // namespace texelscope
