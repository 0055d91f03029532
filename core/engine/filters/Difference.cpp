#include "core/engine/filters/Filters.h"

namespace texelscope {

Step differenceFrom(ImageRequest reference, DifferenceKind kind) {
    static const Filter filter{
        .name = "difference",
        .title = "Error",
        .parameters = {{.key = "kind", .initial = std::size_t{0}, .choices = differenceNames}},
        .describe =
            [](const Arguments&, Dataset& dataset) {
                dataset.layout.image.type = ScalarType::Float32;
                dataset.rescale = {};
                dataset.encoding = {};
            },
        .inputFor = [](const Arguments&, const Index3&, const Region& region) { return region; },
        .cost = [](const Arguments&) { return std::int64_t{1}; },
        .run =
            [](const Arguments& arguments, Backend& backend, std::span<const Operand> in,
               const Region& region, Storage& out, const Task&) {
                backend.subtract(in[0], in[1],
                                 static_cast<DifferenceKind>(std::get<std::size_t>(arguments[0])), region,
                                 out);
                return 0.0;
            },
    };
    Step step(filter);
    step.arguments = {static_cast<std::size_t>(kind)};
    reference.subresource = {};
    step.reference = std::make_shared<const ImageRequest>(std::move(reference));
    return step;
}

}  // namespace texelscope
