#include "core/engine/analysis/comparison/Overlap.h"
#include "core/engine/analysis/FittingRange.h"
#include "core/engine/analysis/Statistics.h"
#include "core/engine/graph/Formula.h"
#include "core/engine/steps/Common.h"

namespace texelscope {

bool holdsObjects(DeviceContext& context, const ImageRequest& image, int channel, const Task& task) {
    if (image.described().kind != ValueKind::Quantity) return true;
    const std::vector<double> values = typicalValues(context, image, std::array{channel}, task);
    const auto isZeroOrHighest = [&](double value) { return value == 0 || value == values.back(); };
    return !values.empty() && values.front() == 0 && values.back() == std::floor(values.back()) &&
           (std::ranges::all_of(values, isZeroOrHighest) || holdsLabels(context, image, channel, task));
}

SharedNode coverOf(const SharedNode& mask, const SharedNode& reference, const ChannelPair& channels) {
    const auto isSet = [](const SharedNode& image, int channel) {
        return functionTerm(Opcode::NotEqual, {loadTerm(image, {channel}), constantTerm(0)});
    };
    Dataset description = mask->description();
    makeDerived(description);
    describeOneChannel(description, "cover");
    description.layout.image.type = ScalarType::UInt8;
    return pointNode(
        "Overlap", mask, std::move(description), mask->derivation(),
        {functionTerm(Opcode::Add, {isSet(mask, channels.own), isSet(reference, channels.reference)})});
}

Overlap overlapIn(DeviceContext& context, const ImageRequest& cover, const Task& task) {
    const std::vector<std::int64_t> counts =
        histogram(context, cover, std::array{0}, {0.5, 2.5}, 2, task).bins;
    return {counts.back(), counts.front()};
}

}  // namespace texelscope
