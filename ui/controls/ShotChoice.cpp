#include "ui/controls/ShotChoice.h"
#include "core/view/Wording.h"
#include "core/view/export/Export.h"
#include "core/view/pictures/Annotations.h"
#include "ui/controls/Controls.h"

namespace texelscope {
namespace {

QString nameOfShot(const Shot& shot) {
    if (shot.namesItem) return qt(shot.item.dataset->name);
    if (shot.pane == volumePane) return ShotChoice::tr("3D");
    return shot.item.dataset->geometry.oriented ? anatomicalName({shot.item, shot.pane})
                                                : ShotChoice::tr("%1 slice").arg("xyz"[shot.pane]);
}

}  // namespace

ShotChoice::ShotChoice(std::vector<Shot> shots, int first) : m_shots(std::move(shots)) {
    describe(*this, tr("View"), tr("The panes to show"));
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    for (const Shot& shot : m_shots) addItem(nameOfShot(shot));
    if (m_shots.size() > 1) addItem(tr("All panes"));
    setCurrentIndex(first);
}

std::vector<Shot> ShotChoice::chosen() const {
    return currentIndex() < std::ssize(m_shots) ? std::vector{m_shots[currentIndex()]} : m_shots;
}

QString ShotChoice::fileStem() const {
    const std::vector<Shot> shots = chosen();
    const Shot& first = shots.front();
    if (shots.size() > 1 || !first.item.isVolume()) return fileStemOf(first.item) + "-view";
    return fileStemOf(first.item) + '-' +
           (first.pane == volumePane ? QString("3d") : QString("xyz"[first.pane]));
}

}  // namespace texelscope
