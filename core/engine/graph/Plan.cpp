#include "core/engine/graph/Plan.h"
#include <map>
#include <ranges>

namespace texelscope {
namespace {}  // namespace

std::vector<PlanStage> planFor(const ImageRequest& result, const Region& region, const RegionChoice& choose) {
    const std::vector<SharedNode> order = topologicalOrder(result.node);
    std::map<std::string_view, PlanStage> needed{{result.node->key(), {result, region}}};
    for (const SharedNode& node : order | std::views::reverse) {
        const auto found = needed.find(node->key());
        if (found == needed.end() || node->isSource()) continue;
        PlanStage& stage = found->second;
        const std::optional<Region> chosen = choose ? choose(stage.image, stage.region) : stage.region;
        if (!chosen) continue;
        std::tie(stage.region, stage.isComputed) = std::pair(*chosen, true);
        if (node->footprintKind() == Footprint::Kind::Frames) continue;
        const Footprint footprint = footprintOf(node->operation(stage.image.subresource));
        for (const SharedNode& input : node->inputs()) {
            PlanStage& earlier =
                needed.try_emplace(input->key(), PlanStage{stage.image.imageOf(input)}).first->second;
            earlier.region =
                earlier.region.united(footprint.reachOf(stage.region, earlier.image.shape().size));
        }
    }

    std::vector<PlanStage> stages;
    std::map<std::string_view, std::size_t> indices;
    for (const SharedNode& node : order) {
        if (!needed.contains(node->key())) continue;
        const std::size_t index = indices[node->key()] = stages.size();
        PlanStage& stage = stages.emplace_back(std::move(needed[node->key()]));
        stage.lastReader = index;
        if (!stage.isComputed || node->footprintKind() == Footprint::Kind::Frames) continue;
        for (const SharedNode& input : node->inputs())
            stages[stage.inputs.emplace_back(indices.at(input->key()))].lastReader = index;
    }
    return stages;
}

ImageRequest frameOfInput(const ImageRequest& image, std::int64_t frame) {
    ImageRequest input = image.imageOf(image.node->inputs().front());
    input.subresource.frame = frame;
    return input;
}

}  // namespace texelscope
