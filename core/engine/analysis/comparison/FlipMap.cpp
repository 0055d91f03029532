#include "core/engine/analysis/comparison/FlipMap.h"
#include "core/engine/analysis/FittingRange.h"
#include "core/engine/graph/Formula.h"
#include "core/engine/steps/Common.h"
#include "core/engine/steps/Threshold.h"
#include "core/engine/textures/Compression.h"
#include <fmt/format.h>

namespace texelscope {
namespace {

Dataset oneChannelOfFloats(const Node& image, std::string name) {
    Dataset description = image.description();
    makeDerived(description);
    describeOneChannel(description, std::move(name));
    description.layout.image.type = ScalarType::Float32;
    return description;
}

SharedNode luminanceOf(const SharedNode& image, const FlipError::Side& side) {
    SharedTerm sum = constantTerm(0);
    for (int colour = 0; const double weight : {0.2126, 0.7152, 0.0722})
        sum = functionTerm(Opcode::Add,
                           {sum, functionTerm(Opcode::Multiply, {loadTerm(image, {side.channels[colour++]}),
                                                                 constantTerm(weight / side.white)})});
    return pointNode("Luminance", image, oneChannelOfFloats(*image, "luminance"), image->derivation(), {sum});
}

}  // namespace

FlipRange usualFlipRangeOf(const Node& image, const Node& reference) {
    const auto isLight = [](const Node& node) {
        return node.description().encoding.linearLight && isFloat(colourTypeOf(node));
    };
    return isLight(image) && isLight(reference) ? FlipRange::Hdr : FlipRange::Ldr;
}

SharedNode flipMapOf(const SharedNode& image, const SharedNode& reference,
                     std::span<const ChannelPair> channels, FlipRange range) {
    FlipError flip{.isHdr = range == FlipRange::Hdr};
    for (int colour = 0; colour < 3; ++colour) {
        const ChannelPair& pair = channels[channels.size() >= 3 ? colour : 0];
        std::tie(flip.sides[0].channels[colour], flip.sides[1].channels[colour]) =
            std::tie(pair.own, pair.reference);
    }
    std::string identity = fmt::format("FLIP {}", flip.isHdr);
    for (int index = 0; const SharedNode& node : {image, reference}) {
        FlipError::Side& side = flip.sides.at(index++);
        side.white = static_cast<float>(colourRange(colourTypeOf(*node)).high);
        side.isSrgb = !node->description().encoding.linearLight;
        identity += fmt::format(" {} {} {} {} {}", side.channels.x, side.channels.y, side.channels.z,
                                side.white, side.isSrgb);
    }
    return nodeBy({{image, reference}, [=](std::vector<SharedNode> inputs, const Real3&) {
                       if (flip.isHdr)
                           for (const SharedNode luminance = luminanceOf(inputs[1], flip.sides[1]);
                                const LevelMethod method : {LevelMethod::Largest, LevelMethod::Median})
                               inputs.push_back(levelNodeOf(luminance, method, ScalarType::Float32));
                       return computedNode(
                           {.title = "FLIP",
                            .identity = identity,
                            .description = oneChannelOfFloats(*inputs.front(), "FLIP"),
                            .inputs = inputs,
                            .operation = [flip](const Node&, const Subresource&) { return flip; },
                            .derivation = inputs.front()->derivation()});
                   }});
}

}  // namespace texelscope
