#include "core/engine/streaming/ProxyImages.h"

#include "core/engine/DeviceContext.h"
#include "core/engine/steps/Reordering.h"

#include <fmt/format.h>

#include <ranges>

namespace texelscope {
namespace {

/// Steps that do much the same to an image whose texels each stand for a block. Those that only change the
/// grid are left out.
Steps scaledSteps(const Steps& steps, const Real3& block) {
    Steps scaled;
    for (Step step : steps) {
        if (step.filter->regrids) continue;
        for (std::size_t index = 0; index < step.arguments.size(); ++index) {
            auto* const lengths = std::get_if<Real3>(&step.arguments[index]);
            const bool isWhole = step.filter->parameters[index].scale == Parameter::Scale::Whole;
            for (int axis = 0; axis < 3 && lengths != nullptr; ++axis) {
                double& length = (*lengths)[axis];
                length = isWhole ? (2 * std::floor(length / block[axis] / 2)) + 1 : length / block[axis];
            }
        }
        scaled.push_back(std::move(step));
    }
    return scaled;
}

}  // namespace

std::optional<ProxyImage> levelFor(const ImageRequest& request, std::span<const Real3> strides) {
    const Layout& layout = request.dataset->layout;
    if (std::ranges::any_of(request.steps, [](const Step& step) {
            return step.reference || step.filter->kernel || isReordering(step);
        }))
        return std::nullopt;
    const Real3 size = request.shape().size.as<double>();
    for (Subresource coarser = request.subresource;
         const std::int64_t level :
         std::views::iota(request.subresource.level + 1, layout.levels) | std::views::reverse) {
        coarser.level = level;
        const Real3 own = layout.imageAt(level).size.as<double>();
        if (std::ranges::all_of(strides,
                                [&](const Real3& stride) { return lengthOf(stride * own / size) >= 1; }))
            return ProxyImage{
                {request.dataset, coarser,
                 scaledSteps(request.steps,
                             layout.imageAt(request.subresource.level).size.as<double>() / own)},
                own / size};
    }
    return std::nullopt;
}

ProxyImage ProxyImages::of(DeviceContext& context, const ImageRequest& request, const Task& task,
                           double milliseconds) {
    if (!request.steps.empty() && isReordering(request.steps.back())) {
        ProxyImage proxy = of(context, request.before(), task, milliseconds);
        proxy.image.steps.push_back(request.steps.back());
        proxy.scale = reordered(request.steps.back(), proxy.scale);
        return proxy;
    }

    constexpr std::size_t most = 3;
    const ImageRequest original{request.dataset, request.subresource};
    const auto found = std::ranges::find(m_copies, original, &ReducedCopy::original);
    const std::shared_ptr<ReducedCopy> copy =
        found != m_copies.end() ? *found : std::make_shared<ReducedCopy>(context, original, task);
    m_copies.remove(copy);
    if (m_copies.size() >= most)
        forget(context,
               [oldest = m_copies.back()->original()](const ImageRequest& image) { return image == oldest; });
    m_copies.push_front(copy);
    if (milliseconds > 0) copy->advance(context, task, milliseconds);

    ProxyImage proxy{{copy->dataset(), {}, scaledSteps(request.steps, copy->block())},
                     original.shape().size.as<double>() / request.shape().size.as<double>() / copy->block(),
                     copy->fraction()};
    for (Step& step : proxy.image.steps) {
        if (!step.reference) continue;
        const ProxyImage other =
            of(context, {step.reference->dataset, request.subresource, step.reference->steps}, task,
               milliseconds);
        if (other.image.shape().size != proxy.image.shape().size)
            throw BeyondBudget(fmt::format("{} and its reference are too large to be compared in 3D.",
                                           request.dataset->name));
        step.reference = std::make_shared<const ImageRequest>(other.image);
        proxy.fraction = std::min(proxy.fraction, other.fraction);
    }
    return proxy;
}

bool ProxyImages::hasBegun(const ImageRequest& request) const {
    return std::ranges::any_of(m_copies, [&](const auto& copy) {
        return copy->original().hasSameOrigin(request) && copy->fraction() > 0;
    });
}

void ProxyImages::forget(DeviceContext& context, const std::function<bool(const ImageRequest&)>& unwanted) {
    std::erase_if(m_copies, [&](const std::shared_ptr<ReducedCopy>& copy) {
        if (!unwanted(copy->original())) return false;
        context.residency().forget([&](const ImageRequest& held) { return held.uses(copy->dataset()); });
        return true;
    });
}

}  // namespace texelscope
