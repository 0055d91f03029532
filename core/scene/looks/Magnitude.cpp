#include "core/scene/looks/Magnitude.h"

#include "core/base/Errors.h"
#include "core/engine/graph/Graph.h"

namespace texelscope {

SharedNode magnitudeNodeOf(const SharedNode& field) {
    return applyStep(Step(filterNamed("magnitude")), field);
}

bool isMagnitude(const Node& node) {
    if (node.isSource() || node.layout().image.channels > 1) return false;
    const SharedNode& input = (node.recipe() != nullptr ? node.recipe()->operands : node.inputs()).front();
    bool isSame = false;
    if (input->layout().image.channels > 1)
        failureOf([&] { isSame = magnitudeNodeOf(input)->key() == node.key(); });
    return isSame;
}

}  // namespace texelscope
