#include "core/engine/graph/Evaluation.h"
#include "core/base/Timeline.h"
#include "core/data/geometry/Geometry.h"
#include "core/engine/graph/Plan.h"
#include "core/engine/memory/Residency.h"

namespace texelscope {

Evaluation::Evaluation(ImageRequest image, const Region& region)
    : m_image(std::move(image)), m_region(region), m_operation(m_image.node->operation(m_image.subresource)),
      m_footprint(footprintOf(m_operation)), m_resultBox(m_image.shape().region()) {}

Evaluation Evaluation::onBricks(ImageRequest image, const Region& region, std::int64_t passBytes) {
    Evaluation evaluation(std::move(image), region);
    const ImageRequest first = evaluation.inputsOf(0).front();
    const Region input = evaluation.brickOf(first, 0);
    if (evaluation.m_footprint.kind() == Footprint::Kind::Axis && input != region) {
        constexpr std::int64_t longestPass = 16384;
        const std::int64_t length = std::clamp<std::int64_t>(
            passBytes / (region.texels() * first.shape().texelBytes()), 1, longestPass);
        evaluation.m_passBoxes =
            splitAlong(input, dominantAxis((input.size() - region.size()).as<double>()), length);
    }
    Region& result = evaluation.m_resultBox = region;
    // Operations with such footprints read and write by the same indices. A spline's coefficients reach
    // further than their input.
    if (const Footprint::Kind kind = evaluation.m_footprint.kind();
        kind == Footprint::Kind::Halo || kind == Footprint::Kind::Whole) {
        result.begin = input.begin;
        for (int axis = 0; axis < 3; ++axis) result.end[axis] = std::max(input.end[axis], region.end[axis]);
    }
    std::visit(
        [&](auto& each) {
            if constexpr (requires { each.moveTo(input, result); }) each.moveTo(input, result);
        },
        evaluation.m_operation);
    return evaluation;
}

Region Evaluation::brickOf(const ImageRequest& input, std::int64_t pass) const {
    return m_passBoxes.empty() ? m_footprint.brickOf(m_region, input.shape().size) : m_passBoxes.at(pass);
}

std::int64_t Evaluation::passes() const {
    if (!m_passBoxes.empty()) return std::ssize(m_passBoxes);
    return m_footprint.kind() == Footprint::Kind::Frames ? m_image.node->inputs().front()->layout().frames
                                                         : 1;
}

std::vector<ImageRequest> Evaluation::inputsOf(std::int64_t pass) const {
    if (m_footprint.kind() == Footprint::Kind::Frames) return {frameOfInput(m_image, pass)};
    std::vector<ImageRequest> inputs;
    for (const SharedNode& input : m_image.node->inputs()) inputs.push_back(m_image.imageOf(input));
    return inputs;
}

double Evaluation::run(Residency& residency, std::span<const Resident> inputs, Image& result,
                       std::int64_t pass, const Task& task) const {
    Backend& backend = residency.backend();
    const auto apply = [&](const Region& slab, const Task& running) {
        const TimelineSubject subject(result.owner());
        return residency.withEviction([&] {
            OperationArgs arguments{{}, slab, &result.onDevice(), running, pass};
            for (const Resident& input : inputs) arguments.inputs.push_back(input.operand());
            return applyOn(backend, m_operation, arguments);
        });
    };
    const Region region = m_region.within(m_resultBox);
    double milliseconds = 0;
    if (passes() > 1 || m_footprint.kind() == Footprint::Kind::Frames) {
        if (result.passesDone != pass) return 0;
        // Half a pass could not be taken back, so nothing cancels a pass or cuts into it.
        milliseconds = apply(region, {});
        if (++result.passesDone < passes()) return milliseconds;
    } else {
        // A projection's work for each texel grows with the length of its axis.
        const std::int64_t depth = m_footprint.kind() == Footprint::Kind::Axis
                                       ? brickOf(inputsOf(0).front(), 0).texels() / m_region.texels()
                                       : 1;
        task.forEach(
            slabsFor(backend, m_operation, region,
                     (depth > 1 ? inputs.front().image->shape().channels : result.shape().channels) * depth),
            [&](const Region& slab) {
                if (result.isCurrent(slab)) return;
                milliseconds += apply(slab, task);
                result.wrote(slab);
            });
    }
    result.wrote(region);
    return milliseconds;
}

}  // namespace texelscope
