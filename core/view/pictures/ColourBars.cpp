#include "core/view/pictures/ColourBars.h"
#include "core/io/Open.h"
#include "core/scene/items/Scene.h"
#include "core/scene/volumes/VolumeLayers.h"
#include "core/view/Wording.h"
#include "core/view/looks/ColourImages.h"
#include "core/view/looks/Theme.h"
#include "core/view/pictures/Annotations.h"

namespace texelscope {
namespace {

/// Paints one bar at the bottom of `room`, and returns the top of what it has covered.
double paintColourBar(PanePainter& painter, const QRectF& room, const ToneMapping& tone,
                      const QString& name) {
    const QString low =
        textWithin(tone.range.low, tone.isLogarithmic ? 10 * tone.range.low : tone.range.width());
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
    painter.drawImage(bar, colourBarImage(tone));
    painter.paintText(
        painter.textBox(above.adjusted(above.width() - width, 0, 0, 0), Qt::AlignLeft | Qt::AlignBottom, low),
        low, theme().quiet);
    painter.paintText(highBox, high, theme().quiet);
    painter.paintText(nameBox, shortName, theme().quiet);
    return all.top();
}

QString quantityLabelOf(const Item& item, int channel) {
    const Dataset& dataset = *item.dataset;
    QString name = longNameOf(dataset);
    // The name of a file says nothing of a quantity.
    if (item.hasFile() && name.startsWith(qt(displayName(item.path)))) name.clear();
    if (dataset.layout.image.channels > 1 || (name.isEmpty() && dataset.channelNames.front() != "value"))
        name = qt(dataset.channelNames.at(channel));
    if (item.view.comparing.showsError()) name = capitalised(comparisonTitle(item));
    const bool hasUnit =
        !item.view.comparing.showsError() || item.view.comparing.mode < CompareMode::RelativeError;
    const QString unit = hasUnit ? unitText(dataset.valueUnit) : "";
    return name.isEmpty() || unit.isEmpty() ? name + unit : QString("%1 (%2)").arg(name, unit);
}

}  // namespace

QString longNameOf(const Dataset& dataset) {
    const auto found = std::ranges::find(dataset.metadata, "long_name", &MetadataEntry::key);
    return qt(found != dataset.metadata.end() ? found->value : dataset.name).simplified();
}

std::vector<ColourBar> colourBarsOf(const Item& item, bool inVolume) {
    const Scene scene(item);
    const Item& base = scene.base;
    std::vector<ColourBar> bars;
    for (const SceneLayer& layer : scene.layers) {
        if (layer.style != Layer::Style::Values) continue;
        const QString label = layer.isOfObjects ? "" : quantityLabelOf(*layer.item, layer.channel);
        bars.push_back({layer.tone, layer.name, label.isEmpty() ? qt(layer.name) : label});
    }
    const RenderMode mode = item.view.rendering.mode;
    const bool isMapped =
        inVolume ? mode == RenderMode::Slice || (mode < RenderMode::Composite && !showsSurfaces(base))
                 : !hasLabelColours(*base.dataset, base.view.tone());
    // Labels that a column's colours cover need no bar of their own.
    const bool isCovered = !bars.empty() && base.dataset->kind != ValueKind::Quantity;
    if (!base.usesColourMap() || !isMapped || !base.view.isVisible || isCovered) return bars;
    ToneMapping tone = base.view.tone();
    if (inVolume && isProjection(mode)) tone.range = base.shownTransfer().projected(mode, tone.range);
    tone.confine();
    bars.insert(bars.begin(), {tone, bars.empty() ? "" : base.dataset->name,
                               quantityLabelOf(base, base.shownChannels().front())});
    return bars;
}

void paintColourBars(PanePainter& painter, const std::vector<ColourBar>& bars) {
    QRectF room = painter.inner();
    for (const auto& [tone, name, label] : bars) {
        const QString remark = tone.isLogarithmic ? QObject::tr(" logarithmic") : "";
        if (room.height() > 70)
            room.setBottom(paintColourBar(painter, room, tone, (qt(name) + remark).trimmed()) - 8);
    }
}

void paintColourBarsOfCells(PanePainter& painter, const Item& item, const std::vector<Tile>& cells) {
    for (const Tile& cell : cells) {
        const QRectF room =
            painter.logical(cell.covered()).adjusted(10, 10, -10, -10).intersected(painter.inner());
        if (const std::optional<Item> own = item.withOwnToneOf(cell.channel);
            own && room.width() > 130 && room.height() > 70)
            paintColourBar(painter, room, own->view.valueTone, {});
    }
}

}  // namespace texelscope
