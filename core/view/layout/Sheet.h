#pragma once

#include <QRectF>

#include "core/scene/items/Item.h"
#include "core/scene/slices/PaneAxes.h"

namespace texelscope {

/// The slices that an item's arrangement lays side by side. Positions are in texels of level 0.
struct Sheet {
    /// The most cells in a sheet. A longer series is shown a page at a time.
    static constexpr std::int64_t mostCells = 1024;

    struct Cell {
        QPointF corner;
        Subresource subresource;
        /// The index of the slice within `subresource`.
        std::int64_t index = 0;
        std::optional<int> channel;

        bool operator==(const Cell&) const = default;
    };

    Sheet(const Item& item, const PaneAxes& axes);

    bool operator==(const Sheet&) const = default;

    std::vector<Cell> cells;
    /// The index of the cell that has the crosshair.
    std::size_t current = 0;
    /// Every cell has this extent, so that small mips are as easy to see as large ones.
    QPointF cellExtent;
    QPointF extent;
    /// A texel's height on screen over its width.
    double aspect = 1;
};

}  // namespace texelscope
