#include "core/view/layout/Sheet.h"
#include "core/view/layout/Tile.h"

#include <algorithm>
#include <cmath>

namespace texelscope {
namespace {

/// How many cells an arrangement has, and the index of the cell with the crosshair.
std::pair<std::int64_t, std::int64_t> seriesOf(const Item& item, int normal) {
    const Layout& layout = item.dataset->layout;
    const Subresource& shown = item.view.subresource;
    switch (item.view.framing.arrangement) {
    case Arrangement::Single: return {1, 0};
    case Arrangement::Mips: return {layout.levels, shown.level};
    case Arrangement::Layers: return {layout.layers, shown.layer};
    case Arrangement::Slices: return {item.size()[normal], item.view.framing.crosshair[normal]};
    case Arrangement::Channels: return {layout.image.channels, item.view.channel.value_or(0)};
    default: return {layout.faces, shown.face};
    }
}

Sheet::Cell cellOf(const Item& item, int normal, std::int64_t place) {
    Sheet::Cell cell{.subresource = item.view.subresource, .index = item.view.framing.crosshair[normal]};
    switch (item.view.framing.arrangement) {
    case Arrangement::Single: break;
    case Arrangement::Mips:
        cell.subresource.level = place;
        cell.index = ((2 * cell.index) + 1) * item.sizeAt(place)[normal] / (2 * item.size()[normal]);
        break;
    case Arrangement::Layers: cell.subresource.layer = place; break;
    case Arrangement::Slices: cell.index = place; break;
    case Arrangement::Channels: cell.channel = static_cast<int>(place); break;
    default: cell.subresource.face = place;
    }
    return cell;
}

}  // namespace

Sheet::Sheet(const Item& item, const PaneAxes& axes)
    : cellExtent(extentOf(axes, item.fullSize())), aspect(aspectOf(item, axes)) {
    const auto [total, place] = seriesOf(item, axes.normal);
    const std::int64_t first = place / mostCells * mostCells;
    const std::int64_t count = std::min(total - first, mostCells);
    current = place - first;

    const bool isCross = item.view.framing.arrangement == Arrangement::Cross;
    const double gap = isCross ? 0 : std::min(cellExtent.x(), cellExtent.y() * aspect) / 24;
    const double height = cellExtent.y() * aspect / cellExtent.x();
    const std::int64_t columns = std::clamp<std::int64_t>(
        std::llround(std::sqrt(1.3 * height * static_cast<double>(count))), 1, count);
    constexpr std::array<QPoint, 6> cross{{{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {3, 1}}};
    for (std::int64_t index = 0; index < count; ++index) {
        const QPoint slot =
            isCross ? cross.at(index)
                    : QPoint(static_cast<int>(index % columns), static_cast<int>(index / columns));
        Cell& cell = cells.emplace_back(cellOf(item, axes.normal, first + index));
        cell.corner = {slot.x() * (cellExtent.x() + gap), slot.y() * (cellExtent.y() + (gap / aspect))};
        extent = {std::max(extent.x(), cell.corner.x() + cellExtent.x()),
                  std::max(extent.y(), cell.corner.y() + cellExtent.y())};
    }
}

}  // namespace texelscope
