#include "core/view/WorkSummary.h"

#include <QObject>

namespace texelscope {
namespace {

bool hasDrawnTransfer(const Colouring& colouring) {
    const std::vector<TransferFunction::Point>& points = colouring.transfer.points;
    return points != colouring.firstTransfer.points &&
           std::ranges::none_of(transferPresets(), [&](const TransferPreset& preset) {
               return preset.transfer.points == points;
           });
}

}  // namespace

WorkSummary::WorkSummary(const Work& work, const ViewState& view)
    : bindings(bindingsInUse(work.stack, work.bindings)), measurements(work.measurements),
      painting(work.painting), referenceId(view.comparing.referenceId) {
    for (const StackEntry& entry : work.stack)
        steps.emplace_back(entry.step.text(), entry.enabled || entry.awaitsPermission);
    for (const Layer& layer : view.layers) layerIds.push_back(layer.itemId);
    if (hasDrawnTransfer(view)) transferFunctions[view.derivation] = view.transfer.points;
    for (const Colouring& other : view.otherColourings)
        if (hasDrawnTransfer(other)) transferFunctions[other.derivation] = other.transfer.points;
}

QString WorkSummary::summary() const {
    QStringList parts;
    const auto count = [&](std::size_t number, const QString& one, const QString& several) {
        if (number > 0) parts << QString("%1 %2").arg(number).arg(number == 1 ? one : several);
    };
    if (!painting.isEmpty()) parts << QObject::tr("painted labels");
    count(measurements.size(), QObject::tr("measurement"), QObject::tr("measurements"));
    count(steps.size(), QObject::tr("filter"), QObject::tr("filters"));
    count(layerIds.size(), QObject::tr("layer"), QObject::tr("layers"));
    count(transferFunctions.size(), QObject::tr("transfer function"), QObject::tr("transfer functions"));
    if (referenceId != 0) parts << QObject::tr("a comparison");
    if (corrections) parts << QObject::tr("corrected geometry");
    return parts.join(", ");
}

}  // namespace texelscope
