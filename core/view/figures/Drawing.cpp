#include "core/view/figures/Drawing.h"
#include "core/io/Format.h"
#include "core/io/store/Output.h"
#include "core/view/pictures/Picture.h"
#include <QBuffer>
#include <QFontInfo>
#include <QGuiApplication>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace texelscope {
namespace {

struct MarkPainter {
    void operator()(const Drawing::Raster& raster) const { painter.drawImage(raster.place, raster.image); }
    void operator()(const Drawing::Box& box) const { painter.fillRect(box.place, box.colour); }
    void operator()(const Drawing::Line& line) const {
        painter.setPen(line.pen);
        painter.drawPolyline(line.points);
    }
    void operator()(const Drawing::Text& text) const {
        // XML cannot hold control characters.
        QString plain = text.text;
        std::ranges::replace_if(
            plain,
            [](QChar letter) { return letter.category() == QChar::Other_Control || letter.isNonCharacter(); },
            u' ');
        const QFont font = Drawing::fontOf(text.size);
        const auto part = [&](Qt::AlignmentFlag whole, Qt::AlignmentFlag half) {
            return (text.alignment.testFlag(whole) ? 1 : 0) + (text.alignment.testFlag(half) ? 0.5 : 0);
        };
        const QPointF start(-part(Qt::AlignRight, Qt::AlignHCenter) * Drawing::widthOf(plain, text.size),
                            part(Qt::AlignTop, Qt::AlignVCenter) * QFontMetricsF(font).capHeight());
        painter.setFont(font);
        painter.setPen(text.colour);
        if (!text.isTurned) {
            painter.drawText(text.anchor + start, plain);
            return;
        }
        painter.save();
        painter.translate(text.anchor);
        painter.rotate(-90);
        painter.drawText(start, plain);
        painter.restore();
    }

    QPainter& painter;
};

void paintOn(QPaintDevice& device, const Drawing& drawing, double scale) {
    QPainter painter(&device);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing |
                           QPainter::LosslessImageRendering);
    painter.scale(scale, scale);
    if (drawing.ground.alpha() > 0) painter.fillRect(QRectF({}, drawing.size), drawing.ground);
    for (const auto& mark : drawing.marks) std::visit(MarkPainter{painter}, mark);
}

void writeSvg(const Drawing& drawing, QIODevice& out) {
    QSvgGenerator svg;
    svg.setOutputDevice(&out);
    svg.setResolution(qRound(unitsPerInch));
    svg.setSize(drawing.size.toSize());
    svg.setViewBox(QRectF({}, drawing.size));
    svg.setTitle("");
    svg.setDescription("");
    paintOn(svg, drawing, 1);
}

void writePdf(const Drawing& drawing, QIODevice& out) {
    QPdfWriter pdf(&out);
    pdf.setCreator("Texelscope");
    pdf.setResolution(qRound(unitsPerInch));
    pdf.setPageSize(QPageSize(drawing.size / unitsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    // A page has whole points, so it may differ a little from the drawing.
    paintOn(pdf, drawing, std::min(pdf.width() / drawing.size.width(), pdf.height() / drawing.size.height()));
}

}  // namespace

QFont Drawing::fontOf(int size) {
    // SVG names the family, and its readers do not know the system's aliases.
    QFont font(QFontInfo(QGuiApplication::font()).family());
    font.setPixelSize(size);
    font.setHintingPreference(QFont::PreferNoHinting);
    font.setStyleStrategy(QFont::NoSubpixelAntialias);
    return font;
}

double Drawing::widthOf(const QString& text, int size) {
    return QFontMetricsF(fontOf(size)).horizontalAdvance(text);
}

QImage Drawing::image() const {
    const double scale = pixelsPerInch / unitsPerInch;
    QImage image(pixels(),
                 ground.alpha() == 255 ? QImage::Format_RGB32 : QImage::Format_ARGB32_Premultiplied);
    if (image.isNull()) throw std::bad_alloc();
    image.fill(ground);
    paintOn(image, *this, scale);
    image.setDotsPerMeterX(qRound(1000 * pixelsPerInch / millimetresPerInch));
    image.setDotsPerMeterY(image.dotsPerMeterX());
    return image;
}

void Drawing::save(const std::filesystem::path& path) const {
    if (!isVectorFile(path)) {
        savePng(image(), path);
        return;
    }
    QBuffer bytes;
    bytes.open(QIODevice::WriteOnly);
    (hasExtension(path, "svg") ? writeSvg : writePdf)(*this, bytes);
    namingFile(path.string(), [&] {
        Output output(path);
        output.write(std::string_view(bytes.data().data(), bytes.data().size()));
        output.commit();
    });
}

bool isVectorFile(const std::filesystem::path& path) {
    return hasExtension(path, "svg") || hasExtension(path, "pdf");
}

}  // namespace texelscope
