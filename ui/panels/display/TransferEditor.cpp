#include "ui/panels/display/TransferEditor.h"

#include "core/scene/looks/ColourMaps.h"
#include "core/scene/looks/RayLook.h"
#include "core/view/Wording.h"
#include "core/view/looks/ColourImages.h"
#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"
#include "ui/panels/display/HistogramView.h"

#include <QMouseEvent>
#include <QPainter>

namespace texelscope {

void movePlace(ViewState& view, std::size_t index, double place) {
    const std::vector<double*> places = view.transfer.placesFor(view.rendering.mode);
    const double gap = (*places.back() - *places.front()) / 1000;
    if (index > 0) place = std::max(place, *places[index - 1] + gap);
    if (index + 1 < places.size()) place = std::min(place, *places[index + 1] - gap);
    *places.at(index) = place;
}

TransferEditor::TransferEditor(Document& document, Analysis& analysis)
    : m_document(&document), m_analysis(&analysis) {
    describe(
        *this, tr("Transfer function"),
        tr("Drag a handle, or beside them to slide all. A point's height is its opacity: double-click to add "
           "one, and right-click to remove one."));
    setMouseTracking(true);
    setContextMenuPolicy(Qt::PreventContextMenu);
    setFixedHeight(132);
    connect(&document, &Document::changed, this, qOverload<>(&QWidget::update));
    connect(&analysis, &Analysis::changed, this, qOverload<>(&QWidget::update));
}

std::size_t TransferEditor::chosen() const {
    return std::min(m_chosen, view().transfer.points.size() - 1);
}

std::vector<double> TransferEditor::places() const {
    TransferFunction transfer = view().transfer;
    std::vector<double> found;
    for (const double* const place : transfer.placesFor(view().rendering.mode)) found.push_back(*place);
    return found;
}

QRectF TransferEditor::plot() const {
    return QRectF(rect()).adjusted(5, 5, -5, -QFontMetricsF(smallFont()).height() - 6);
}

ValueRange TransferEditor::axis() const {
    if (m_drag) return m_drag->axis;
    const TransferFunction& transfer = view().transfer;
    const ValueRange& range = view().valueTone.range;
    const auto& summary = m_analysis->summary();
    ValueRange extent = summary ? summary->extent : range;
    for (const double place : places())
        extent = {std::min(extent.low, transfer.valueOf(place, range)),
                  std::max(extent.high, transfer.valueOf(place, range))};
    return extent;
}

/// Opacity is on a square-root scale, because most of what matters is in its lowest tenth.
QPointF TransferEditor::pointOf(double value, double opacity) const {
    return {plot().left() + (plot().width() * std::clamp((value - axis().low) / axis().width(), 0.0, 1.0)),
            plot().bottom() - (plot().height() * std::sqrt(opacity))};
}

QPointF TransferEditor::pointOf(const TransferFunction::Point& point) const {
    return pointOf(view().transfer.valueOf(point.place, view().valueTone.range), point.opacity);
}

TransferFunction::Point TransferEditor::pointAt(const QPointF& position) const {
    const double value = axis().low + (axis().width() * (position.x() - plot().left()) / plot().width());
    return {view().transfer.placeOf(value, view().valueTone.range),
            std::pow(std::clamp((plot().bottom() - position.y()) / plot().height(), 0.0, 1.0), 2)};
}

std::optional<std::size_t> TransferEditor::indexNear(const QPointF& position) const {
    std::vector<TransferFunction::Point> points =
        editsLines() ? std::vector<TransferFunction::Point>() : view().transfer.points;
    for (const double place : editsLines() ? places() : std::vector<double>())
        points.push_back({place, pointAt(position).opacity});
    const auto distanceTo = [&](const TransferFunction::Point& point) {
        return QLineF(pointOf(point), position).length();
    };
    const auto nearest = std::ranges::min_element(points, {}, distanceTo);
    if (nearest == points.end() || distanceTo(*nearest) > 9) return std::nullopt;
    return nearest - points.begin();
}

void TransferEditor::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(plot(), theme().field);
    if (m_document->current() == nullptr) return;
    painter.setRenderHint(QPainter::Antialiasing);
    if (const auto& summary = m_analysis->summary())
        painter.fillPath(
            outlineOf(summary->histogram, plot(), [this](double value) { return pointOf(value, 0).x(); }),
            theme().edge);
    painter.setFont(smallFont());
    painter.setPen(theme().quiet);
    const QRectF below = QRectF(rect()).adjusted(5, 0, -5, 0);
    painter.drawText(below, Qt::AlignLeft | Qt::AlignBottom, textWithin(axis().low, 10 * axis().width()));
    painter.drawText(below, Qt::AlignRight | Qt::AlignBottom, textWithin(axis().high, 10 * axis().width()));
    if (!editsLines()) {
        paintFunction(painter);
        return;
    }
    for (const double place : places()) paintLevel(painter, pointOf({place}).x(), plot(), plot().bottom());
}

void TransferEditor::paintFunction(QPainter& painter) const {
    const TransferFunction& transfer = view().transfer;
    const ToneMapping& tone = view().valueTone;
    const ColourMap map = colourMapOf(tone.colourMap, tone.curve());
    const auto colourAt = [&](double place) {
        return qtColour(matterColour(transfer, tone, map, transfer.valueOf(place, tone.range)));
    };
    QPolygonF curve;
    QLinearGradient colours(plot().topLeft(), plot().topRight());
    const int columns = qRound(plot().width());
    for (int column = 0; column <= columns; ++column) {
        const double place = pointAt({plot().left() + column, 0}).place;
        const auto [before, after, fraction] = transfer.around(place);
        curve << pointOf({place, std::lerp(before.opacity, after.opacity, fraction)});
        QColor colour = colourAt(place);
        colour.setAlphaF(0.55F);
        colours.setColorAt(static_cast<double>(column) / columns, colour);
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(colours);
    painter.drawPolygon(QPolygonF(curve) << plot().bottomRight() << plot().bottomLeft());
    painter.setPen(QPen(theme().text, 1));
    painter.drawPolyline(curve);
    for (std::size_t index = 0; const TransferFunction::Point& point : transfer.points) {
        const bool isChosen = index++ == chosen();
        painter.setPen(isChosen ? QPen(theme().accent, 2) : QPen(theme().text, 1));
        painter.setBrush(colourAt(point.place));
        painter.drawEllipse(pointOf(point), 3.8, 3.8);
    }
}

void TransferEditor::edit(const std::function<void(TransferFunction&)>& change) {
    m_document->edit([&](ViewState& edited) { change(edited.transfer); });
}

void TransferEditor::mousePressEvent(QMouseEvent* event) {
    if (m_document->current() == nullptr) return;
    const std::optional<std::size_t> index = indexNear(event->position());
    m_chosen = index.value_or(m_chosen);
    if (event->button() == Qt::LeftButton) {
        m_drag = {index.has_value(), pointAt(event->position()).place, axis()};
    } else if (index && !editsLines() && view().transfer.points.size() > 2) {
        edit([&](TransferFunction& transfer) {
            transfer.points.erase(transfer.points.begin() + static_cast<std::ptrdiff_t>(*index));
        });
    }
    Q_EMIT chosenChanged();
    update();
}

void TransferEditor::mouseMoveEvent(QMouseEvent* event) {
    if (m_document->current() == nullptr) return;
    if (!m_drag) {
        setCursor(indexNear(event->position()) ? Qt::PointingHandCursor : Qt::SizeHorCursor);
        return;
    }
    const TransferFunction::Point target = pointAt(event->position());
    const double shift = target.place - std::exchange(m_drag->lastPlace, target.place);
    m_document->edit([&](ViewState& edited) {
        if (!m_drag->holdsPoint) {
            for (double* const place : edited.transfer.placesFor(edited.rendering.mode)) *place += shift;
            return;
        }
        movePlace(edited, m_chosen, target.place);
        if (!editsLines()) edited.transfer.points[m_chosen].opacity = target.opacity;
    });
}

void TransferEditor::mouseReleaseEvent(QMouseEvent* /*event*/) {
    m_drag.reset();
    update();
}

void TransferEditor::mouseDoubleClickEvent(QMouseEvent* event) {
    if (m_document->current() == nullptr) return;
    if (event->button() == Qt::LeftButton && !editsLines() && !indexNear(event->position())) {
        TransferFunction::Point added = pointAt(event->position());
        edit([&](TransferFunction& transfer) {
            const auto [before, after, fraction] = transfer.around(added.place);
            added.colour = (fraction < 0.5 ? before : after).colour;
            transfer.points.insert(
                std::ranges::upper_bound(transfer.points, added.place, {}, &TransferFunction::Point::place),
                added);
        });
    }
    mousePressEvent(event);
}

}  // namespace texelscope
