#include "core/engine/analysis/LabelGuess.h"

namespace texelscope {
namespace {

SharedNode judged(const LabelGuess& guess, const SharedNode& input,
                  const std::function<SharedNode(const SharedNode&)>& resultWith) {
    const Dataset& own = *input->source();
    if (own.kind != ValueKind::Quantity || own.layout.image.channels > 1 || isFloat(own.valueType()))
        return input;
    Dataset marked = own;
    marked.kind = ValueKind::Labels;
    const SharedNode labels = sourceNode(std::make_shared<const Dataset>(std::move(marked)));

    const SharedNode ofQuantity = resultWith(input);
    // Steps that refuse labels are meant for a quantity.
    bool matters = false;
    failureOf([&] { matters = !haveSameOperations(ofQuantity, resultWith(labels)); });
    return matters && guess.looksLikeLabels(input) ? labels : input;
}

}  // namespace

SharedNode LabelGuess::ofInput(const SharedNode& input, const NamedNodes& others) const {
    return judged(*this, input,
                  [&](const SharedNode& candidate) { return Graph(candidate, steps, others).result(); });
}

NamedNodes LabelGuess::ofOthers(const SharedNode& input, NamedNodes others) const {
    for (auto& other : others)
        other.second = judged(*this, other.second, [&](const SharedNode& candidate) {
            NamedNodes tried = others;
            tried[other.first] = candidate;
            return Graph(input, steps, tried).result();
        });
    return others;
}

}  // namespace texelscope
