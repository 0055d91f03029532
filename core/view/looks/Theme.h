#pragma once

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

/// Colours that stand for data, and so are the same in both themes.
inline constexpr QColor nanColour{255, 0, 200};
inline constexpr QColor plusInfinityColour{255, 150, 0};
inline constexpr QColor minusInfinityColour{0, 220, 255};
inline constexpr QColor negativeColour{90, 80, 255};
inline constexpr QColor aboveRangeColour{255, 40, 40};
inline constexpr QColor belowRangeColour{40, 190, 90};
inline constexpr QColor measurementColour{255, 225, 110};
inline constexpr std::array axisColours{QColor(240, 110, 100), QColor(115, 200, 120), QColor(95, 165, 255)};

QFont numberFont();
QFont smallFont();

}  // namespace texelscope
