#pragma once

#include "core/backend/ObjectBackend.h"
#include "core/engine/surveys/Survey.h"

namespace texelscope {

/// Sums each object of one channel of labels, with its values in another image of the same size.
class ObjectSurvey final : public Survey {
public:
    ObjectSurvey(ImageRequest labels, std::optional<ImageRequest> values, int channel = 0)
        : m_labels(std::move(labels)), m_values(std::move(values)), m_channel(channel) {}

    std::vector<Region> cellsOf(const Index3& size) const override;
    Findings inspect(DeviceContext& context, const Region& cell, const Task& task) const override;
    Findings join(std::vector<Findings> ofCells) const override;

    /// The sums that findings hold.
    ObjectSums sumsIn(const Findings& findings) const;
    /// The sums of the whole image in the order of the labels: at once if both images fit, and else in cells.
    ObjectSums sums(DeviceContext& context, const Task& task) const;

private:
    ObjectSums sumsOfCell(DeviceContext& context, const Region& cell, const Task& task) const;
    MeasuredBrick brickAt(const Region& box, const Operand& labels,
                          const std::optional<Operand>& values) const;
    ObjectSums sorted(ObjectSums sums) const;

    ImageRequest m_labels;
    std::optional<ImageRequest> m_values;
    int m_channel;
};

/// Finds which objects a rule keeps.
std::unique_ptr<NodeSurvey> surveyOfKeptObjects(const ImageRequest& labels, const KeepObjects& rule);

}  // namespace texelscope
