#include "core/view/looks/Theme.h"

#include <QFontDatabase>
#include <QGuiApplication>

namespace texelscope {
namespace {

Theme themeOf(Shade shade) {
    if (shade == Shade::Dark)
        return {.canvas = 0x0e0f12,
                .panel = 0x1b1d22,
                .raised = 0x262930,
                .field = 0x131418,
                .line = 0x2b2e36,
                .edge = 0x393d47,
                .text = 0xdde1e8,
                .quiet = 0x949ba8,
                .faint = 0x5c626e,
                .accent = 0x5fa5ff,
                .onAccent = 0x0b1524,
                .selection = 0x2b3f5c,
                .warning = 0xf0b84b,
                .error = 0xf4746a};
    return {.canvas = 0xe2e4e8,
            .panel = 0xf6f7f9,
            .raised = 0xeaecf0,
            .field = 0xffffff,
            .line = 0xd0d4db,
            .edge = 0xc2c7d0,
            .text = 0x1d2128,
            .quiet = 0x5d6572,
            .faint = 0xa0a6b0,
            .accent = 0x1b66d2,
            .onAccent = 0xffffff,
            .selection = 0xd0e0f8,
            .warning = 0xa86e00,
            .error = 0xc8342a};
}

Theme& currentTheme() {
    static Theme current = themeOf(Shade::Dark);
    return current;
}

}  // namespace

const Theme& theme() {
    return currentTheme();
}

void setTheme(Shade shade) {
    currentTheme() = themeOf(shade);
}

QFont numberFont() {
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPointSizeF(QGuiApplication::font().pointSizeF());
    return font;
}

QFont smallFont() {
    QFont font = QGuiApplication::font();
    font.setPointSizeF(font.pointSizeF() * 0.9);
    return font;
}

}  // namespace texelscope
