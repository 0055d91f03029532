#include "ui/panels/objects/ObjectPlot.h"
#include "core/view/Wording.h"
#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"
#include <QMouseEvent>
#include <QPainter>

namespace texelscope {
namespace {

/// Places values in a rectangle.
struct PlotScale {
    PlotScale(const QRectF& area, const ObjectListing& listing)
        : inner(listing.up ? area.adjusted(5, 5, -5, -5) : area.adjusted(2, 4, -2, 0)),
          across(listing.across.range), up(listing.up ? listing.up->range : ValueRange()) {}

    QPointF operator()(double x, double y) const {
        return {inner.left() + (inner.width() * (x - across.low) / across.width()),
                inner.bottom() - (inner.height() * (y - up.low) / up.width())};
    }
    QPointF ofRow(const ObjectListing& listing, std::size_t row) const {
        return (*this)(listing.across.values[row], listing.up ? listing.up->values[row] : 0.5);
    }

    QRectF inner;
    ValueRange across;
    ValueRange up;
};

}  // namespace

ObjectPlot::ObjectPlot(ObjectFinder& finder) : m_finder(&finder) {
    describe(*this, tr("Plot of the objects"),
             tr("Drag to select objects, with Ctrl to add them. Click to select none."));
    setMinimumSize(150, 70);
    setCursor(Qt::CrossCursor);
    connect(&finder, &ObjectFinder::changed, this, &ObjectPlot::redraw);
    connect(&finder, &ObjectFinder::selectionChanged, this, &ObjectPlot::redraw);
}

QRectF ObjectPlot::area() const {
    return QRectF(rect()).adjusted(0, 0, 0, -QFontMetricsF(smallFont()).height() - 2);
}

QPointF ObjectPlot::pointOf(double across, double up) const {
    return PlotScale(area(), *m_finder->listing())(across, up);
}

void ObjectPlot::redraw() {
    m_marks = {};
    update();
}

void ObjectPlot::resizeEvent(QResizeEvent* /*event*/) {
    redraw();
}

void ObjectPlot::paintBars(QPainter& painter, const ObjectListing& listing) {
    const std::vector<double>& values = listing.across.values;
    const ValueRange& range = listing.across.range;
    const int bins = std::clamp(qRound(2 * std::sqrt(values.size())), 8, std::max(width() / 5, 8));
    std::vector<std::int64_t> all(bins);
    std::vector<std::int64_t> selected(bins);
    for (std::size_t row = 0; row < values.size(); ++row) {
        if (!std::isfinite(values[row])) continue;
        const int bin =
            std::min(static_cast<int>((values[row] - range.low) / range.width() * bins), bins - 1);
        ++all[bin];
        selected[bin] += m_finder->selected()[row] ? 1 : 0;
    }
    m_tallest = std::ranges::max(all);
    const QRectF inner = PlotScale(area(), listing).inner;
    for (int bin = 0; bin < bins; ++bin)
        for (const auto& [count, colour] :
             {std::pair(all[bin], theme().quiet), {selected[bin], theme().accent}}) {
            if (count == 0) continue;
            const double height =
                std::max(inner.height() * static_cast<double>(count) / static_cast<double>(m_tallest), 2.0);
            const int left = qRound(inner.left() + (inner.width() * bin / bins));
            const int right = qRound(inner.left() + (inner.width() * (bin + 1) / bins));
            painter.fillRect(QRectF(left, inner.bottom() - height, right - left - 1, height), colour);
        }
}

/// Each pixel gets one dot at most, however many rows lie on it.
void ObjectPlot::paintDots(QPainter& painter, const ObjectListing& listing) const {
    const PlotScale scale(area(), listing);
    const std::size_t rows = listing.table->rows();
    const double radius = rows < 3000 ? 2 : 0.8;
    painter.setRenderHint(QPainter::Antialiasing, rows < 3000);
    for (const bool isSelected : {false, true}) {
        std::vector<bool> isTaken(static_cast<std::size_t>(width()) * height());
        QList<QPointF> dots;
        for (std::size_t row = 0; row < rows; ++row) {
            const QPointF point = scale.ofRow(listing, row);
            if (m_finder->selected()[row] != isSelected || !std::isfinite(point.x() + point.y())) continue;
            const std::size_t pixel =
                (static_cast<std::size_t>(point.y()) * width()) + static_cast<std::size_t>(point.x());
            if (!isTaken.at(pixel)) dots << point;
            isTaken[pixel] = true;
        }
        painter.setPen(QPen(isSelected ? theme().accent : theme().quiet, 2 * radius, Qt::SolidLine,
                            rows < 3000 ? Qt::RoundCap : Qt::SquareCap));
        painter.drawPoints(dots.constData(), static_cast<int>(dots.size()));
    }
}

void ObjectPlot::paintAxes(QPainter& painter, const ObjectListing& listing) const {
    painter.setFont(smallFont());
    painter.setPen(theme().quiet);
    const auto textOfEnd = [](double end, const ValueRange& range) {
        return textWithin(end, 10 * range.width());
    };
    if (listing.up) {
        drawCornerLabel(painter, area(), Qt::AlignLeft | Qt::AlignTop,
                        textOfEnd(listing.up->range.high, listing.up->range));
        drawCornerLabel(painter, area(), Qt::AlignLeft | Qt::AlignBottom,
                        textOfEnd(listing.up->range.low, listing.up->range));
    } else {
        // Small objects are the most common, so the tallest bars tend to be on the left.
        drawCornerLabel(painter, area(), Qt::AlignRight | Qt::AlignTop,
                        QLocale(QLocale::English).toString(static_cast<qlonglong>(m_tallest)));
    }
    const ValueRange& range = listing.across.range;
    painter.drawText(rect(), Qt::AlignLeft | Qt::AlignBottom, textOfEnd(range.low, range));
    painter.drawText(rect(), Qt::AlignRight | Qt::AlignBottom, textOfEnd(range.high, range));
    painter.drawText(
        rect(), Qt::AlignHCenter | Qt::AlignBottom,
        painter.fontMetrics().elidedText(qt(listing.across.heading), Qt::ElideRight, width() / 2));
}

void ObjectPlot::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(area(), theme().field);
    const std::shared_ptr<const ObjectListing>& listing = m_finder->listing();
    if (!listing || listing->table->rows() == 0) return;
    if (m_marks.isNull() || m_marks.devicePixelRatio() != devicePixelRatio() ||
        m_marksColour != theme().quiet) {
        m_marks = QImage(size() * devicePixelRatio(), QImage::Format_ARGB32_Premultiplied);
        m_marks.setDevicePixelRatio(devicePixelRatio());
        m_marks.fill(Qt::transparent);
        m_marksColour = theme().quiet;
        QPainter own(&m_marks);
        listing->up ? paintDots(own, *listing) : paintBars(own, *listing);
    }
    painter.drawImage(QPoint(), m_marks);
    paintAxes(painter, *listing);
    if (!m_drag) return;
    QColor wash = theme().accent;
    wash.setAlphaF(0.2F);
    painter.setPen(theme().accent);
    painter.setBrush(wash);
    painter.drawRect(dragged(*m_drag).intersected(area()));
}

QRectF ObjectPlot::dragged(const QLineF& drag) const {
    const QRectF box = QRectF(drag.p1(), drag.p2()).normalized();
    return m_finder->listing()->up ? box : QRectF(box.left(), area().top(), box.width(), area().height());
}

void ObjectPlot::mousePressEvent(QMouseEvent* event) {
    m_drag = QLineF(event->position(), event->position());
}

void ObjectPlot::mouseMoveEvent(QMouseEvent* event) {
    if (m_drag) m_drag->setP2(event->position());
    update();
}

void ObjectPlot::mouseReleaseEvent(QMouseEvent* event) {
    const std::optional<QLineF> drag = std::exchange(m_drag, std::nullopt);
    const std::shared_ptr<const ObjectListing> listing = m_finder->listing();
    update();
    if (!drag || !listing) return;
    const PlotScale scale(area(), *listing);
    const QRectF box = dragged({drag->p1(), event->position()});
    const bool adds = event->modifiers().testFlag(Qt::ControlModifier);
    m_finder->select([&](std::size_t row) {
        const QPointF point = scale.ofRow(*listing, row);
        return (adds && m_finder->selected()[row]) ||
               (std::isfinite(point.x() + point.y()) && box.contains(point));
    });
}

}  // namespace texelscope
