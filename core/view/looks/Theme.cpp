#include "core/view/looks/Theme.h"

#include <QApplication>
#include <QFile>
#include <QFontDatabase>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>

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

QByteArray resource(const QString& path) {
    QFile file(path);
    file.open(QIODevice::ReadOnly);
    return file.readAll();
}

class ThemedIcon final : public QIconEngine {
public:
    ThemedIcon(QByteArray svg, QColor Theme::* colour) : m_svg(std::move(svg)), m_colour(colour) {}

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override {
        const QColor colour = mode == QIcon::Disabled ? theme().faint : theme().*m_colour;
        QSvgRenderer(QByteArray(m_svg).replace("#858d9a", colour.name().toLatin1())).render(painter, rect);
    }
    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap pixmap(size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        paint(&painter, pixmap.rect(), mode, state);
        return pixmap;
    }
    QIconEngine* clone() const override { return new ThemedIcon(m_svg, m_colour); }

private:
    QByteArray m_svg;
    QColor Theme::* m_colour;
};

QPalette paletteOf(const Theme& colours) {
    QPalette palette(colours.raised, colours.panel);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText,
                            QPalette::HighlightedText, QPalette::ToolTipText}) {
        palette.setColor(role, colours.text);
        palette.setColor(QPalette::Disabled, role, colours.faint);
    }
    palette.setColor(QPalette::Base, colours.field);
    palette.setColor(QPalette::AlternateBase, colours.panel);
    palette.setColor(QPalette::Highlight, colours.selection);
    palette.setColor(QPalette::PlaceholderText, colours.quiet);
    palette.setColor(QPalette::Link, colours.accent);
    return palette;
}

}  // namespace

const Theme& theme() {
    return currentTheme();
}

void applyTheme(Shade shade) {
    const Theme& colours = currentTheme() = themeOf(shade);
    QString sheet = QString::fromUtf8(resource(":/theme.qss"));
    for (const auto& [name, colour] : {std::pair("$canvas", colours.canvas),
                                       {"$panel", colours.panel},
                                       {"$raised", colours.raised},
                                       {"$field", colours.field},
                                       {"$line", colours.line},
                                       {"$edge", colours.edge},
                                       {"$text", colours.text},
                                       {"$quiet", colours.quiet},
                                       {"$faint", colours.faint},
                                       {"$error", colours.error},
                                       {"$accent", colours.accent},
                                       {"$onAccent", colours.onAccent},
                                       {"$selection", colours.selection}})
        sheet.replace(name, colour.name());
    QApplication::setPalette(paletteOf(colours));
    qApp->setStyleSheet(sheet);
}

QIcon icon(const QString& name, QColor Theme::* colour) {
    return QIcon(new ThemedIcon(resource(":/icons/" + name + ".svg"), colour));
}

QFont numberFont() {
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPointSizeF(QApplication::font().pointSizeF());
    return font;
}

QFont smallFont() {
    QFont font = QApplication::font();
    font.setPointSizeF(font.pointSizeF() * 0.9);
    return font;
}

}  // namespace texelscope
