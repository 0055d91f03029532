#include "core/engine/streaming/ProxyImages.h"
#include "core/engine/DeviceContext.h"
#include "core/engine/graph/Formula.h"
#include <ranges>
#include <set>

namespace texelscope {
namespace {

/// How a step's result follows from coarser versions of its operands.
enum class Scaling : std::uint8_t {
    /// The step is applied to them, with its lengths scaled.
    Applied,
    /// The step only lays another grid over the same space, so it is left out.
    Skipped,
    /// The step depends on indices or on whole axes, or has no recipe.
    Impossible
};

Scaling scalingOf(const SharedNode& node) {
    const Recipe* const recipe = node->recipe();
    if (recipe == nullptr) return Scaling::Impossible;
    std::set<std::string> ofOperands;
    for (const SharedNode& operand : recipe->operands)
        for (const SharedNode& earlier : topologicalOrder(operand)) ofOperands.insert(earlier->key());
    for (const SharedNode& own : topologicalOrder(node)) {
        if (ofOperands.contains(own->key())) continue;
        const Formula* const formula = own->definition().formula.get();
        if (own->footprintKind() == Footprint::Kind::Axis ||
            own->footprintKind() == Footprint::Kind::Frames || (formula != nullptr && formula->usesIndices()))
            return Scaling::Impossible;
    }
    const Dataset& input = recipe->operands.front()->description();
    const Dataset& result = node->description();
    const bool regrids = node->footprintKind() == Footprint::Kind::Mapped && recipe->operands.size() == 1 &&
                         input.geometry.direction == result.geometry.direction &&
                         input.layout.image.size != result.layout.image.size;
    return regrids ? Scaling::Skipped : Scaling::Applied;
}

/// The distance between the texels of an image, at its level.
Real3 spacingOf(const ImageRequest& image) {
    return image.described().geometry.spacing * image.node->layout().image.size.as<double>() /
           image.shape().size.as<double>();
}

}  // namespace

std::optional<ProxyImage> levelFor(const ImageRequest& request, std::span<const Real3> strides) {
    const Layout& layout = request.node->source()->layout;
    if (layout.levels == 1) return std::nullopt;
    std::vector<SharedNode> steps;
    SharedNode source = request.node;
    for (; !source->isSource(); source = source->recipe()->operands.front()) {
        const Scaling scaling = scalingOf(source);
        if (scaling == Scaling::Impossible || source->recipe()->operands.size() > 1 ||
            source->footprintKind() == Footprint::Kind::Whole || source->inputs().size() > 1)
            return std::nullopt;
        if (scaling == Scaling::Skipped) continue;
        if (source->layout().image.size != source->recipe()->operands.front()->layout().image.size)
            return std::nullopt;
        steps.push_back(source);
    }

    const Real3 size = request.shape().size.as<double>();
    for (Subresource coarser = request.subresource;
         const std::int64_t level :
         std::views::iota(request.subresource.level + 1, layout.levels) | std::views::reverse) {
        coarser.level = level;
        const Real3 own = layout.imageAt(level).size.as<double>();
        if (!std::ranges::all_of(strides,
                                 [&](const Real3& stride) { return lengthOf(stride * own / size) >= 1; }))
            continue;
        SharedNode node = source;
        for (const SharedNode& step : steps | std::views::reverse)
            node = step->recipe()->apply({node},
                                         layout.imageAt(request.subresource.level).size.as<double>() / own);
        return ProxyImage{{node, coarser}, own / size};
    }
    return std::nullopt;
}

std::optional<ProxyImage> overviewOf(DeviceContext& context, const ImageRequest& request) {
    const Dataset& source = *request.node->source();
    const Layout& layout = source.layout;
    if (!isRemote(source) || context.budget().fits(request)) return std::nullopt;
    std::int64_t level = request.subresource.level;
    while (level + 1 < layout.levels && layout.imageAt(level).bytes() > promptDownloadBytes) ++level;
    // The slack keeps rounding from ruling the level out.
    const Real3 stride = request.shape().size.as<double>() * 1.001 / layout.imageAt(level).size.as<double>();
    std::optional<ProxyImage> overview =
        levelFor(request, std::array{Real3{stride.x, 0, 0}, Real3{0, stride.y, 0}, Real3{0, 0, stride.z}});
    return overview && context.budget().fits(overview->approximation) ? overview : std::nullopt;
}

ProxyImage ProxyImages::of(DeviceContext& context, const ImageRequest& request, const Task& task,
                           double milliseconds) {
    double fraction = 1;
    std::map<std::string, SharedNode> made;
    const std::function<SharedNode(const ImageRequest&)> approximate = [&](const ImageRequest& image) {
        SharedNode& node = made[image.node->key()];
        if (node) return node;
        if (const Scaling scaling = scalingOf(image.node); scaling != Scaling::Impossible) {
            const Recipe& recipe = *image.node->recipe();
            std::vector<SharedNode> operands = recipe.operands;
            for (SharedNode& operand : operands) operand = approximate(image.imageOf(operand));
            if (scaling == Scaling::Skipped) return node = operands.front();
            // The reduced copies of two operands need not lie on one grid.
            const Real3 block = operands.front()->description().geometry.spacing /
                                spacingOf(image.imageOf(recipe.operands.front()));
            if (!failureOf([&] { node = recipe.apply(operands, block); }) && context.budget().fits({node}))
                return node;
        }
        const auto [copy, done] = reduced(context, image, task, milliseconds);
        fraction = std::min(fraction, done);
        return node = copy;
    };
    const SharedNode node = approximate(request);
    return {{node}, spacingOf(request) / node->description().geometry.spacing, fraction};
}

std::pair<SharedNode, double> ProxyImages::reduced(DeviceContext& context, const ImageRequest& image,
                                                   const Task& task, double milliseconds) {
    constexpr std::size_t most = 6;
    const auto found = std::ranges::find(m_copies, image, &ReducedCopy::original);
    const std::shared_ptr<ReducedCopy> copy =
        found != m_copies.end() ? *found : std::make_shared<ReducedCopy>(context, image, task);
    m_copies.remove(copy);
    if (m_copies.size() >= most)
        forget(context,
               [oldest = m_copies.back()->original()](const ImageRequest& held) { return held == oldest; });
    m_copies.push_front(copy);
    if (milliseconds > 0) copy->advance(context, task, milliseconds);
    return {sourceNode(copy->dataset()), copy->fraction()};
}

bool ProxyImages::hasBegun(const ImageRequest& request) const {
    return std::ranges::any_of(m_copies, [&](const auto& copy) {
        const ImageRequest& original = copy->original();
        return request.node->uses(*original.node->source()) && request.imageOf(original.node) == original &&
               copy->fraction() > 0;
    });
}

void ProxyImages::forget(DeviceContext& context, const std::function<bool(const ImageRequest&)>& unwanted) {
    std::erase_if(m_copies, [&](const std::shared_ptr<ReducedCopy>& copy) {
        if (!unwanted(copy->original())) return false;
        context.residency().forget(
            [&](const ImageRequest& held) { return held.node->uses(*copy->dataset()); });
        return true;
    });
}

}  // namespace texelscope
