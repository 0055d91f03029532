#include "core/engine/graph/ImageRequest.h"

#include "core/data/sources/Conversion.h"

namespace texelscope {

Dataset ImageRequest::described() const {
    Dataset result = dataset->fill ? converted(*dataset, dataset->valueType()) : *dataset;
    for (const Step& step : steps) step.filter->describe(step, result);
    result.isFiltered = result.isFiltered || !steps.empty();
    return result;
}

ImageRequest ImageRequest::input() const {
    ImageRequest request = before();
    if (std::optional<Step> preparation = steps.back().preparation())
        request.steps.push_back(std::move(*preparation));
    return request;
}

std::optional<ImageRequest> ImageRequest::otherInput() const {
    const Step& step = steps.back();
    if (step.reference) return ImageRequest{step.reference->dataset, subresource, step.reference->steps};
    return step.filter->alsoReadsInput ? std::optional(before()) : std::nullopt;
}

bool ImageRequest::uses(const std::shared_ptr<const Dataset>& other) const {
    return dataset->source == other->source || std::ranges::any_of(steps, [&](const Step& step) {
               return step.reference && step.reference->dataset->source == other->source;
           });
}

Operation ImageRequest::operation() const {
    const Dataset own = before().described();
    StepSetting setting{own.layout.imageAt(subresource.level).size, shape().size, own.geometry, &own};
    for (int axis = 0; axis < 3; ++axis)
        setting.geometry.spacing[axis] *=
            static_cast<double>(own.layout.image.size[axis]) / static_cast<double>(setting.inputSize[axis]);
    return steps.back().filter->operation(steps.back(), setting);
}

std::int64_t ImageRequest::bytesOfStep() const {
    return shape().bytes() + (steps.back().preparation() ? input().shape().bytes() : 0);
}

}  // namespace texelscope
