#pragma once

#include <QFont>
#include <QImage>
#include <QPen>
#include <QPolygonF>
#include <filesystem>
#include <variant>

namespace texelscope {

/// A drawing counts in tenths of a printer's point.
inline constexpr double unitsPerInch = 720;
inline constexpr double millimetresPerInch = 25.4;

/// A page of pictures, lines and text, which is the same as pixels and as vectors. Nothing on it is clipped,
/// since Qt's SVG has no clipping.
struct Drawing {
    struct Raster {
        QRectF place;
        QImage image;
    };
    struct Box {
        QRectF place;
        QColor colour;
    };
    struct Line {
        QPolygonF points;
        QPen pen;
    };
    struct Text {
        /// The point that the text is aligned to, by the height of its capitals.
        QPointF anchor;
        Qt::Alignment alignment;
        QString text;
        QColor colour;
        int size;
        /// Whether the text runs upwards. Its alignment turns with it.
        bool isTurned = false;
    };

    static QFont fontOf(int size);
    static double widthOf(const QString& text, int size);

    /// The page's size and its picture at its resolution.
    QSize pixels() const { return (size * (pixelsPerInch / unitsPerInch)).toSize(); }
    QImage image() const;
    /// Writes PNG, SVG or PDF, by the path's extension, and replaces any file that is there. Failures are
    /// FileError.
    void save(const std::filesystem::path& path) const;

    QSizeF size;
    double pixelsPerInch = 300;
    QColor ground;
    /// From the lowest up.
    std::vector<std::variant<Raster, Box, Line, Text>> marks;
};

/// Whether a path names a file that keeps lines and text as vectors.
bool isVectorFile(const std::filesystem::path& path);

}  // namespace texelscope
