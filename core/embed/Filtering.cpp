#include "core/embed/EngineLease.h"
#include "core/embed/Inputs.h"
#include "core/engine/analysis/FittingRange.h"
#include "core/engine/analysis/LabelGuess.h"
#include "core/engine/lent/Filling.h"

#include <fmt/format.h>

namespace texelscope::embed {

Result planSteps(const Input& input, const std::vector<std::string>& steps,
                 const std::map<std::string, Input>& named, const Caller& caller) {
    const SharedNode given = nodeOf(input, "the array");
    NamedNodes others;
    for (const auto& [name, other] : named) {
        if (other.array.device && other.array.device != input.array.device)
            throw Error(
                fmt::format("{} is on a GPU that the first array is not on. Move them to one device.", name));
        others[name] = nodeOf(other, name);
    }
    const Steps parsed = parsedSteps(steps);
    const LabelGuess guess{parsed, [&](const SharedNode& image) {
                               return EngineLease(input.array.device, caller)
                                   .call([&](DeviceContext& context, const Task& task) {
                                       return holdsLabels(context, ImageRequest(image), 0, task);
                                   });
                           }};
    others = guess.ofOthers(given, std::move(others));
    const bool statesKind = input.facts.find(R"("kind")") != std::string::npos;
    const SharedNode first = statesKind ? given : guess.ofInput(given, others);
    const Graph graph(first, parsed, std::move(others));
    Warnings warnings = graph.warnings();
    if (first != given)
        warnings.push_back(
            {WarningKind::Assumed,
             R"(The values look like labels, so they are taken for labels. kind="quantity" overrules that.)"});
    return resultOf(graph.result(), given->description().axes, warnings);
}

bool compute(const Result& result, const Array& out, const Caller& caller) {
    if (out.type != result.type || out.shape != result.shape)
        throw Error(fmt::format("The result is {} of the shape ({}), and out is {} of the shape ({}).",
                                result.type, fmt::join(result.shape, ", "), out.type,
                                fmt::join(out.shape, ", ")));
    const LentArray target = lentArrayOf(out);
    for (const std::shared_ptr<const Dataset>& source : result.node->sources()) {
        const LentArray& input = LentSource::of(*source)->array();
        if (input.device && input.device != target.device)
            throw Error("out is on another device than the input.");
        if (input.overlaps(target)) return false;
    }
    EngineLease(out.device, caller).call([&](DeviceContext& context, const Task& task) {
        fill(target, result.node, context, task);
    });
    return true;
}

}  // namespace texelscope::embed
