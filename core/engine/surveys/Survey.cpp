#include "core/engine/surveys/Survey.h"
#include "core/backend/objects/Levels.h"
#include "core/data/VisitScalar.h"
#include "core/engine/DeviceContext.h"
#include "core/engine/streaming/Streamer.h"
#include "core/engine/surveys/ComponentSurvey.h"
#include "core/engine/surveys/ObjectSurvey.h"
#include <bit>

namespace texelscope {
namespace {

/// A level takes several passes that depend on each other, so the whole input is one cell.
class LevelSurvey final : public NodeSurvey {
public:
    LevelSurvey(ImageRequest input, const Levels& levels, ScalarType type)
        : m_input(std::move(input)), m_levels(levels), m_type(type) {}

    std::vector<Region> cellsOf(const Index3& /*size*/) const override { return {m_input.shape().region()}; }

    Findings inspect(DeviceContext& context, const Region& cell, const Task& task) const override {
        Findings levels(1);
        for (int channel = 0; channel < m_input.shape().channels; ++channel) {
            const BrickPass pass = [&](const auto& visit) {
                context.provider().forEachBrick(
                    m_input, cell, BrickIterator::Order::Quickest, task,
                    [&](const Storage& brick, const Index3& corner, const Region& part) {
                        visit({{&brick, m_input.described().rescale}, channel},
                              part.shifted(Index3() - corner));
                        return true;
                    });
            };
            levels.front().push_back(
                sameBits<std::uint64_t>(levelOf(m_levels, context.backend().reductions(), pass)));
        }
        return levels;
    }

    Findings join(std::vector<Findings> ofCells) const override { return ofCells.front(); }

    void read(DeviceContext& /*context*/, const Surveyed& surveyed, const Region& /*region*/,
              WritableBytes out, const Task& /*task*/) const override {
        for (std::int64_t channel = 0; const std::uint64_t bits : surveyed.findings.at(0)) {
            if (m_type == ScalarType::Float64)
                storeScalar(out.data(), channel++, bits);
            else
                storeScalar(out.data(), channel++, static_cast<float>(sameBits<double>(bits)));
        }
    }

private:
    ImageRequest m_input;
    Levels m_levels;
    ScalarType m_type;
};

}  // namespace

std::unique_ptr<NodeSurvey> NodeSurvey::of(const ImageRequest& image) {
    if (image.node->footprintKind() != Footprint::Kind::Whole) return nullptr;
    const Operation operation = image.node->operation(image.subresource);
    const ObjectOperation* const algorithm = algorithmIn(operation);
    if (algorithm == nullptr) return nullptr;
    const ImageRequest input = image.imageOf(image.node->inputs().front());
    if (const auto* const components = std::get_if<Components>(&algorithm->kind))
        return surveyOfComponents(input, *components);
    if (const auto* const rule = std::get_if<KeepObjects>(&algorithm->kind))
        return surveyOfKeptObjects(input, *rule);
    if (const auto* const levels = std::get_if<Levels>(&algorithm->kind))
        return std::make_unique<LevelSurvey>(input, *levels, image.shape().type);
    return nullptr;
}

Index3 cellSizeFor(const Index3& box, std::int64_t mostTexels) {
    // A cell of that many texels takes a fraction of a second, and has room for an overlap in any GPU's
    // arrays.
    mostTexels = std::clamp<std::int64_t>(mostTexels, 1, 1 << 24);
    Index3 cell;
    for (int axis = 0; axis < 3; ++axis)
        cell[axis] = std::min(static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(box[axis]))),
                              longestBrickSide / 2);
    // Long rows are quick to read.
    while (cell.product() > mostTexels)
        cell[dominantAxis(cell.as<double>() * Real3{cell.x > 32 ? 0.25 : 1, 1, 1})] /= 2;
    return cell;
}

Index3 cellSizeFor(DeviceContext& context, const Index3& image, std::int64_t texelBytes) {
    return cellSizeFor(image, context.budget().brickBytes() / texelBytes);
}

}  // namespace texelscope
