#pragma once

#include "core/scene/opening/ViewOptions.h"
#include "core/view/layout/PaneLayout.h"
#include <QColor>

namespace texelscope {

/// One of an item's panes at any size, drawn with no OpenGL.
struct Shot {
    /// The layout of a pane of slices. It refers to this shot.
    PaneLayout layout() const {
        return {item, pane, size, isAnnotated ? annotationMargin * pixelRatio : QSizeF(0, 0)};
    }
    /// A copy of the shot, with all its lines and letters, fitted into another size.
    Shot resized(const QSize& wanted) const;
    /// A copy of the shot in the proportions of its slice, if that is fitted to the pane.
    Shot shapedLikeSlice() const;

    Item item;
    /// An axis, or `volumePane`.
    int pane = 2;
    QSize size;
    bool isAnnotated = false;
    /// The device pixels for each logical pixel of lines and letters.
    double pixelRatio = 1;
    /// The colour behind and around the data, which may be transparent.
    QColor background = Qt::black;
    /// Whether the title has the item's name, as when several are side by side.
    bool namesItem = false;
    /// Whether the background shows where the item's own values are NaN.
    bool clearsNan = false;
    bool hidesCrosshair = false;
};

/// The columns of the grid in which so many panes lie.
int columnsFor(std::size_t panes);
/// The size of that grid, for panes of one size, and the size of its panes, for a grid of one size.
QSize sizeOfGrid(std::size_t panes, const QSize& pane);
QSize sizeOfPanes(std::size_t panes, const QSize& grid);

}  // namespace texelscope
