#include "core/view/pictures/ColourBars.h"
#include "core/view/Wording.h"
#include "core/view/looks/ColourMaps.h"
#include "core/view/looks/Theme.h"

namespace texelscope {
namespace {

/// Paints one bar at the bottom of `room`, and returns the top of what it has covered.
double paintColourBar(PanePainter& painter, const QRectF& room, const ToneMapping& tone,
                      const QString& name) {
    const QString low = textWithin(tone.range.low, tone.range.width());
    const QString high = textWithin(tone.range.high, tone.range.width());
    const QRectF above = room.adjusted(0, 0, 0, -7);
    const QRectF highBox = painter.textBox(above, Qt::AlignRight | Qt::AlignBottom, high);
    const double width = std::max(std::min(110.0, room.width() / 3),
                                  painter.textBox(above, Qt::AlignLeft, low).width() + highBox.width() + 10);
    const QRectF bar(room.right() - width, room.bottom() - 5, width, 5);
    const QString shortName =
        painter.fontMetrics().elidedText(name, Qt::ElideMiddle, static_cast<int>(width));
    const QRectF nameBox = painter.textBox({QPointF(bar.left(), room.top()), highBox.topRight()},
                                           Qt::AlignLeft | Qt::AlignBottom, shortName);
    const QRectF all = bar.united(name.isEmpty() ? highBox : nameBox);
    painter.paintPlate(all);
    painter.drawImage(bar, colourMapImage(tone.colourMap, tone));
    painter.paintText(
        painter.textBox(above.adjusted(above.width() - width, 0, 0, 0), Qt::AlignLeft | Qt::AlignBottom, low),
        low, theme().quiet);
    painter.paintText(highBox, high, theme().quiet);
    painter.paintText(nameBox, shortName, theme().quiet);
    return all.top();
}

}  // namespace

void paintColourBars(PanePainter& painter, const Scene& scene, bool withBase) {
    const Item& base = scene.base;
    std::vector<std::pair<ToneMapping, std::string>> quantities;
    for (const SceneLayer& layer : scene.layers)
        if (layer.style == Layer::Style::Values) quantities.emplace_back(layer.tone, layer.name);
    // Labels that a column's colours cover need no bar of their own.
    const bool isCovered = !quantities.empty() && base.dataset->kind != ValueKind::Quantity;
    if (withBase && base.view.isVisible && !isCovered)
        quantities.emplace(quantities.begin(), base.view.tone(),
                           quantities.empty() ? "" : base.dataset->name);
    QRectF room = painter.inner();
    for (const auto& [tone, name] : quantities)
        if (room.height() > 70) room.setBottom(paintColourBar(painter, room, tone, qt(name)) - 8);
}

}  // namespace texelscope
