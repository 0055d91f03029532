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
