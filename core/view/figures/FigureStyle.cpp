#include "core/view/figures/FigureStyle.h"

namespace texelscope {

std::set<FigurePart> FigureStyle::usualPartsFor(const Item& item) {
    using enum FigurePart;
    std::set parts{Title, Time, Orientation, ColourBar, Quantity, Legend, Measurements};
    const Dataset& dataset = *item.dataset;
    const std::optional<LengthUnit> unit =
        dataset.geometry.spacingAssumed ? std::nullopt : lengthUnit(dataset.geometry.unit);
    if (dataset.geometry.oriented || (unit && unit->millimetres <= 1))
        parts.insert(ScaleBar);
    else if (!dataset.isColour || !dataset.geometry.spacingAssumed)
        parts.insert(Axes);
    return parts;
}

}  // namespace texelscope
