#include "core/engine/meshes/SurfaceRule.h"

#include "core/backend/objects/Levels.h"
#include "core/base/Text.h"
#include "core/engine/analysis/FittingRange.h"
#include "core/engine/sampling/ExactTexels.h"

#include <fmt/format.h>
#include <numeric>

namespace texelscope {
namespace {

BrickPass passThrough(DeviceContext& context, const ImageRequest& volume, const Task& task) {
    return [&context, volume, task](const auto& visit) {
        context.provider().forEachBrick(volume, volume.shape().region(), BrickIterator::Order::Quickest, task,
                                        [&](const Storage& brick, const Index3& corner, const Region& part) {
                                            visit({{&brick, volume.described().rescale}},
                                                  part.shifted(Index3() - corner));
                                            return true;
                                        });
    };
}

/// Which values are inside, if a volume holds signed distances: those without the sign that nearly all of its
/// corners have.
std::optional<Enclosed> insideOfSignedDistances(DeviceContext& context, const ImageRequest& volume,
                                                const Task& task) {
    const Index3 last = volume.shape().size - Index3{1, 1, 1};

    int balance = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const Int3 texel = last.as<int>() * Int3{corner % 2, corner / 2 % 2, corner / 4};
        const double value = toDouble(valuesAt(context, volume, 0, {&texel, 1}, task).front());
        balance += (value > 0 ? 1 : 0) - (value < 0 ? 1 : 0);
    }
    if (std::abs(balance) < 4 || !holdsSignedDistance(context, volume, task)) return std::nullopt;
    return balance > 0 ? Enclosed::Lower : Enclosed::Higher;
}

/// The value halfway between the means of the two classes of Otsu's method. Otsu's own level is the same for
/// a smooth histogram, but lies at the low end of any gap between the classes.
double levelBetweenClasses(DeviceContext& context, const ImageRequest& volume, const Task& task) {
    ReductionBackend& reductions = context.backend().reductions();
    const BrickPass pass = passThrough(context, volume, task);
    const FiniteValues all = finiteValuesOf(reductions, pass);
    if (all.count == 0) throw BadData("there is no surface, since no value is finite.");
    if (all.range.width() == 0)
        throw BadData(fmt::format("there is no surface, since every value is {}.", all.range.low));
    const FiniteValues low = finiteValuesOf(
        reductions, pass, levelOf({LevelMethod::Otsu, volume.described().valueType()}, reductions, pass));
    const double share = static_cast<double>(low.count) / static_cast<double>(all.count);
    const double gap = (all.mean - low.mean) / (1 - share);
    if (!std::isnormal(gap)) return std::midpoint(all.range.low, all.range.high);
    // A level of few digits can be typed again, and does not depend on the order in which values were summed.
    const double level = low.mean + (gap / 2);
    const double digits =
        4 + std::floor(std::log10(std::max(std::abs(level), gap))) - std::floor(std::log10(gap));
    return toNumber<double>(fmt::format("{:.{}g}", level, static_cast<int>(digits))).value_or(level);
}

}  // namespace

SurfaceRule SurfaceRule::of(DeviceContext& context, const ImageRequest& volume, const SurfaceWishes& wishes,
                            const Task& task) {
    if (wishes.level && wishes.inside) return {*wishes.inside, *wishes.level};
    // Judgements look at one plane of a volume that has yet to be read.
    context.provider().hold(volume, task);
    const ValueKind kind = volume.described().kind;
    if (!wishes.level && !wishes.inside) {
        if (kind == ValueKind::Mask) return {Enclosed::Mask};
        if (kind == ValueKind::Labels) return {Enclosed::Labels};
        if (wishes.judgesLabels && holdsLabels(context, volume, 0, task))
            return {Enclosed::Labels,
                    0,
                    {{WarningKind::Assumed, "Its values look like labels, so each gets a surface. Give a "
                                            "value for an isosurface instead."}}};
    }

    const std::optional<Enclosed> ofDistances = insideOfSignedDistances(context, volume, task);
    SurfaceRule rule{wishes.inside.value_or(ofDistances.value_or(Enclosed::Higher)),
                     wishes.level.value_or(0)};
    if (ofDistances && (!wishes.level || rule.enclosed == Enclosed::Lower))
        rule.warnings.push_back(
            {WarningKind::Assumed,
             fmt::format("Its values look like signed distances, so those {} {} are inside.",
                         rule.enclosed == Enclosed::Lower ? "below" : "above", rule.level)});
    if (ofDistances || wishes.level) return rule;
    rule.level = levelBetweenClasses(context, volume, task);
    rule.warnings.push_back(
        {WarningKind::Assumed,
         fmt::format("No value was given, so the surface is at {}, by Otsu's method.", rule.level)});
    return rule;
}

}  // namespace texelscope
