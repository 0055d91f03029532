#pragma once

#include "core/scene/looks/Argb.h"
#include <QColor>
#include <QFont>

namespace texelscope {

struct Theme {
    /// The colour behind the data.
    QColor canvas;
    QColor panel;
    QColor raised;
    QColor field;
    QColor line;
    QColor edge;
    QColor text;
    QColor quiet;
    QColor faint;
    QColor accent;
    QColor onAccent;
    QColor selection;
    QColor warning;
    QColor error;
};

enum class Shade : std::uint8_t { Dark, Light };

/// The theme that is in use.
const Theme& theme();
void setTheme(Shade shade);

constexpr QColor qtColour(Argb colour) {
    return {redOf(colour), greenOf(colour), blueOf(colour), alphaOf(colour)};
}

/// Colours that stand for data, and so are the same in both themes.
inline constexpr QColor nanColour = qtColour(nanMark);
inline constexpr QColor plusInfinityColour = qtColour(plusInfinityMark);
inline constexpr QColor minusInfinityColour = qtColour(minusInfinityMark);
inline constexpr QColor negativeColour = qtColour(negativeMark);
inline constexpr QColor aboveRangeColour = qtColour(aboveRangeMark);
inline constexpr QColor belowRangeColour = qtColour(belowRangeMark);
inline constexpr QColor measurementColour{255, 225, 110};
inline constexpr std::array axisColours{QColor(240, 110, 100), QColor(115, 200, 120), QColor(95, 165, 255)};

QFont numberFont();
QFont smallFont();

}  // namespace texelscope
