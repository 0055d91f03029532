#include "core/engine/render/PathRequest.h"

#include "core/engine/analysis/FittingRange.h"
#include "core/engine/sampling/ExactTexels.h"
#include "core/engine/steps/Filters.h"

namespace texelscope {
namespace {

/// Gives a field as plain floats. Paths read floats, from an array that holds nothing else.
Resident asPlainFloats(DeviceContext& context, ImageRequest field, std::int64_t frame, const Task& task) {
    const Dataset& dataset = field.described();
    const Layout& layout = dataset.layout;
    if (layout.image.type != ScalarType::Float32 || !dataset.rescale.isIdentity() ||
        (field.node->isSource() && layout.layers * layout.faces * layout.levels > 1))
        field.node = asFloat32(field.node);
    field.subresource.frame = frame;
    return context.provider().whole(field, task, "Tracing paths");
}

double nearlyLargest(std::vector<double> values) {
    std::erase_if(values, [](double value) { return !std::isnormal(value); });
    if (values.empty()) return 0;
    const auto nearly = values.begin() + (std::ssize(values) * 199 / 200);
    std::ranges::nth_element(values, nearly);
    return *nearly;
}

}  // namespace

ReadyPaths::ReadyPaths(const PathRequest& request, DeviceContext& context, const Task& task)
    : field(asPlainFloats(context, request.field, request.field.subresource.frame, task)),
      next(request.paths.blendAfter > 0 ? asPlainFloats(context, request.field, request.nextFrame, task)
                                        : field),
      tracing{&field.storage(), &next.storage(), request.grid, request.paths} {}

Speeds speedsOf(DeviceContext& context, const ImageRequest& field, const Task& task) {
    const ImageShape shape = field.shape();
    const std::vector<Int3> texels = spreadTexels(sampledRegion(context, field));
    std::vector<Float3> vectors(texels.size());
    for (int channel = 0; channel < shape.channels; ++channel)
        for (std::size_t index = 0; const Number& value : valuesAt(context, field, channel, texels, task))
            vectors[index++][channel] = static_cast<float>(toDouble(value));
    const FieldGrid grid(field.described(), shape.size);
    std::vector<double> speeds;
    std::vector<double> inTexels;
    for (std::size_t index = 0; index < texels.size(); ++index) {
        speeds.push_back(lengthOf(vectors[index].as<double>()));
        // Near a pole any wind goes through many texels, so every vector is converted as if it were in the
        // middle of the field.
        inTexels.push_back(
            lengthOf(grid.view().inTexels(shape.size.as<float>() / 2, vectors[index]).as<double>()));
    }
    return {nearlyLargest(speeds), nearlyLargest(inTexels)};
}

}  // namespace texelscope
