#include "core/view/figures/Legend.h"
#include "core/scene/looks/Shading.h"
#include "core/view/Wording.h"
#include "core/view/looks/Theme.h"
#include <QFontMetricsF>
#include <QObject>

namespace texelscope {
namespace {

struct LegendEntry {
    bool operator==(const LegendEntry&) const = default;
    double width() const { return keyWidth + figure::gap + Drawing::widthOf(name, figure::labelSize); }

    QString name;
    /// The stripes of the entry's swatch. An entry without any is an arrow.
    std::vector<QRgb> colours;
    double keyWidth = figure::labelSize;
};

std::vector<LegendEntry> legendEntriesOf(const Item& item) {
    const Scene scene(item);
    const Item& base = scene.base;
    std::vector<LegendEntry> entries;
    const auto addChannels = [&](const Item& composite) {
        for (const int channel : composite.isBlended() ? composite.shownChannels() : std::vector<int>()) {
            const QString name = qt(composite.dataset->channelNames.at(channel));
            entries.push_back({name == QString::number(channel) ? QObject::tr("channel %1").arg(name) : name,
                               {composite.view.looks.at(channel).colour}});
        }
    };
    addChannels(base);
    for (const SceneLayer& layer : scene.layers) {
        if (layer.style == Layer::Style::Colours) addChannels(*layer.item);
        if (!layer.showsLabels()) continue;
        entries.push_back({layer.name.empty() ? QObject::tr("objects") : qt(layer.name),
                           layer.colour ? std::vector{*layer.colour}
                                        : std::vector{colourOfLabel(1), colourOfLabel(2), colourOfLabel(3)}});
    }
    const Marks& marks = item.view.marks;
    for (const auto& [isOn, name, colour] :
         {std::tuple(marks.clipped, QObject::tr("above the range"), aboveRangeColour),
          {marks.clipped, QObject::tr("below the range"), belowRangeColour},
          {marks.negative, QObject::tr("negative"), negativeColour}})
        if (isOn) entries.push_back({name, {colour.rgb()}});
    return entries;
}

void drawEntry(Drawing& drawing, const LegendEntry& entry, const QPointF& left, const QColor& ink) {
    const QRectF key(left - QPointF(0, 0.4 * figure::labelSize),
                     QSizeF(entry.keyWidth, 0.8 * figure::labelSize));
    const double stripe = key.width() / static_cast<double>(std::max<std::size_t>(entry.colours.size(), 1));
    for (QRectF box(key.topLeft(), QSizeF(stripe, key.height())); const QRgb colour : entry.colours) {
        drawing.marks.emplace_back(Drawing::Box{box, QColor(colour)});
        box.translate(stripe, 0);
    }
    if (entry.colours.empty())
        drawArrow(drawing, {left, left + QPointF(key.width(), 0)}, ink);
    else
        drawing.marks.emplace_back(Drawing::Line{QPolygonF(key), figurePen(ink, figure::lineWidth / 2)});
    drawing.marks.emplace_back(Drawing::Text{{key.right() + figure::gap, left.y()},
                                             Qt::AlignLeft | Qt::AlignVCenter,
                                             entry.name,
                                             ink,
                                             figure::labelSize});
}

}  // namespace

double drawLegend(Drawing& drawing, std::span<const Panel> panels, const PanelKeys& keys, double top,
                  const QColor& ink) {
    constexpr double between = 4 * figure::gap;
    constexpr double rowHeight = 1.5 * figure::labelSize;
    const double room = drawing.size.width() - between;
    std::vector<LegendEntry> entries;
    for (const Panel& panel : panels)
        for (LegendEntry& entry : legendEntriesOf(panel.shot.item)) {
            entry.name = QFontMetricsF(Drawing::fontOf(figure::labelSize))
                             .elidedText(entry.name, Qt::ElideMiddle, room - between);
            if (std::ranges::count(entries, entry) == 0) entries.push_back(entry);
        }
    if (keys.arrow) entries.push_back({keys.arrow->second, {}, keys.arrow->first});
    double height = entries.empty() ? 0 : figure::gap;
    for (auto first = entries.begin(); first != entries.end();) {
        auto end = first + 1;
        double width = first->width();
        for (; end != entries.end() && width + between + end->width() <= room; ++end)
            width += between + end->width();
        for (QPointF left((drawing.size.width() - width) / 2, top + height + (rowHeight / 2)); first != end;
             ++first) {
            drawEntry(drawing, *first, left, ink);
            left.rx() += first->width() + between;
        }
        height += rowHeight;
    }
    return height;
}

}  // namespace texelscope
