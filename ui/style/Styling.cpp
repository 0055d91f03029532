#include "ui/style/Styling.h"
#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>

namespace texelscope {
namespace {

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

void applyTheme(Shade shade) {
    setTheme(shade);
    const Theme& colours = theme();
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

}  // namespace texelscope
