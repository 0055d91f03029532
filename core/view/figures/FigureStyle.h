#pragma once

#include "core/scene/items/Item.h"
#include <QColor>
#include <set>

namespace texelscope {

/// What a figure may have besides its data.
enum class FigurePart : std::uint8_t {
    Title,
    Time,
    Axes,
    ScaleBar,
    Orientation,
    ColourBar,
    Quantity,
    Legend,
    Contours,
    Measurements,
    Crosshair
};

inline constexpr std::array<std::string_view, 11> figurePartNames{
    "title",    "time",   "axes",     "scalebar",     "orientation", "colorbar",
    "quantity", "legend", "contours", "measurements", "crosshair"};

enum class Ground : std::uint8_t { White, Black, Clear };

inline constexpr std::array<std::string_view, 3> groundNames{"white", "black", "clear"};

/// The sizes of a figure's letters and lines, in the units of a Drawing.
namespace figure {
inline constexpr int labelSize = 80;
inline constexpr int titleSize = 95;
inline constexpr double lineWidth = 6;
inline constexpr double tickLength = 30;
inline constexpr double gap = 35;
}  // namespace figure

struct FigureStyle {
    static constexpr ValueRange allowedWidths{40, 1000};
    static constexpr ValueRange allowedResolutions{10, 2400};

    /// The parts that suit an item: a scale bar for a scan or a micrograph, axes for a map or a field, and
    /// neither for a photograph.
    static std::set<FigurePart> usualPartsFor(const Item& item);

    bool has(FigurePart part) const { return parts.contains(part); }
    QColor groundColour() const {
        return std::array<QColor, 3>{Qt::white, Qt::black, Qt::transparent}.at(
            static_cast<std::size_t>(ground));
    }
    /// The colour of letters and lines.
    QColor ink() const { return ground == Ground::Black ? Qt::white : Qt::black; }

    std::set<FigurePart> parts;
    /// The title, if it is not the item's name.
    std::optional<QString> title;
    /// The text beside the first colour bar, if it is not the quantity's name and unit.
    std::optional<QString> quantity;
    Ground ground = Ground::White;
    double millimetres = 120;
    double pixelsPerInch = 300;
    /// Whether the 3D view is cropped to what can be seen in it. Slices always are.
    bool cropsVolume = true;
};

}  // namespace texelscope
