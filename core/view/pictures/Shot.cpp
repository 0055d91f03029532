#include "core/view/pictures/Shot.h"
#include <QtMath>

namespace texelscope {
namespace {

int rowsFor(std::size_t panes) {
    return divideRoundingUp(static_cast<int>(panes), columnsFor(panes));
}

}  // namespace

Shot Shot::resized(const QSize& wanted) const {
    const double factor =
        std::min(1.0 * wanted.width() / size.width(), 1.0 * wanted.height() / size.height());
    Shot shot = *this;
    shot.size = wanted;
    shot.pixelRatio *= factor;
    for (int axis = 0; axis < 3; ++axis)
        if (std::optional<double>& zoom = shot.item.view.framing.cameras[axis].zoom) *zoom *= factor;
    return shot;
}

Shot Shot::shapedLikeSlice() const {
    const Framing& framing = item.view.framing;
    if (pane == volumePane || framing.cameras[pane].zoom || framing.arrangement != Arrangement::Single ||
        item.view.comparing.isSplit() || item.showsCurve())
        return *this;
    constexpr QSizeF room(640, 480);
    // The bars need some width, whatever the slice's.
    constexpr QSizeF least(480, 120);
    const QSizeF slice = layout().currentTile().image.size().scaled(room, Qt::KeepAspectRatio);
    Shot shot = *this;
    shot.size =
        (isAnnotated ? slice.expandedTo(least) + (2 * annotationMargin) : slice).toSize().expandedTo({2, 2});
    shot.pixelRatio = 1;
    return shot;
}

int columnsFor(std::size_t panes) {
    return panes == 3 ? 3 : qCeil(std::sqrt(panes));
}

QSize sizeOfGrid(std::size_t panes, const QSize& pane) {
    return {columnsFor(panes) * pane.width(), rowsFor(panes) * pane.height()};
}

QSize sizeOfPanes(std::size_t panes, const QSize& grid) {
    return QSize(grid.width() / columnsFor(panes), grid.height() / rowsFor(panes)).expandedTo({1, 1});
}

}  // namespace texelscope
