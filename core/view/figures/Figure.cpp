#include "core/view/figures/Figure.h"
#include "core/engine/analysis/Description.h"
#include "core/view/Wording.h"
#include "core/view/figures/Legend.h"
#include <QFontMetricsF>
#include <QObject>
#include <fmt/format.h>

namespace texelscope {
namespace {

constexpr double pageMargin = 40;
constexpr double barDistance = 80;
constexpr double headingHeight = figure::labelSize + figure::gap;

/// Panels side by side, which are equally high and together fill the page's width.
class PanelRow {
public:
    explicit PanelRow(std::span<Panel> panels) : m_panels(panels) {
        // Colour bars that are all the same stand once, beside the last panel that has them.
        std::vector<std::vector<ColourBar>*> sets;
        for (Panel& panel : panels)
            if (!panel.bars.empty()) sets.push_back(&panel.bars);
        if (std::ranges::all_of(sets, [&](const auto* bars) { return *bars == *sets.back(); }))
            for (std::size_t index = 1; index < sets.size(); ++index) sets[index - 1]->clear();
    }

    /// Places the panels from `top` down, on whole pixels, and returns the bottom of all that belongs to
    /// them.
    double place(double pageWidth, double top, double pixel) const {
        const double room = pageWidth - (2 * pageMargin);
        double aspects = 0;
        for (const Panel& panel : m_panels) aspects += panel.aspect();
        // The labels that a height needs take a little of it away again.
        double height = std::min(room / aspects, tallest * room);
        for (int round = 0; round < 3; ++round)
            height =
                std::min(height + ((room - widthAt(height)) / aspects), round < 2 ? tallest * room : height);
        if (height * aspects < room / 8 && height < room)
            throw Error("The figure is too narrow for its labels. Make it wider, or leave out its axes or "
                        "its colour bar.");
        const auto snapped = [&](double length) { return std::max(std::round(length / pixel), 1.0) * pixel; };
        const auto hasHeading = [](const Panel& panel) { return !panel.heading.isEmpty(); };
        if (std::ranges::any_of(m_panels, hasHeading)) top += headingHeight;
        double left = (pageWidth - widthAt(height)) / 2;
        double bottom = 0;
        for (Panel& panel : m_panels) {
            left += roomLeftOf(panel, height);
            panel.place = {snapped(left), snapped(top), snapped(height * panel.aspect()), snapped(height)};
            left += (height * panel.aspect()) + roomRightOf(panel, height) + between();
            const double below = panel.axes.empty() ? 0 : panel.axes.front().roomFor(panel.place.width());
            bottom =
                std::max(bottom, panel.place.top() + std::max(panel.place.height() + below,
                                                              panel.bars.empty() ? 0 : barHeightFor(height)));
        }
        return bottom;
    }

    /// A colour bar beside a flat strip is higher than that.
    static double barHeightFor(double height) { return std::max(height, 500.0); }

private:
    static constexpr double tallest = 1.4;

    static double roomLeftOf(const Panel& panel, double height) {
        return panel.axes.empty() ? 0 : panel.axes.back().roomFor(height);
    }
    static double roomRightOf(const Panel& panel, double height) {
        double room = 0;
        for (const ColourBar& bar : panel.bars) room += barDistance + widthOf(bar, barHeightFor(height));
        return panel.axes.empty() ? room
                                  : std::max(room, panel.axes.front().overhangFor(height * panel.aspect()));
    }
    double between() const { return m_panels.front().axes.empty() ? figure::gap : 2 * figure::gap; }
    double widthAt(double height) const {
        double width = -between();
        for (const Panel& panel : m_panels)
            width += roomLeftOf(panel, height) + (height * panel.aspect()) + roomRightOf(panel, height) +
                     between();
        return width;
    }

    std::span<Panel> m_panels;
};

QString timeLabelOf(const Item& item) {
    const std::int64_t frame = item.view.subresource.frame;
    QString time = qt(timeOf(*item.dataset, frame));
    // Frames that are whole days apart need no time of day.
    constexpr std::string_view midnight = " 00:00";
    if (std::ranges::all_of(std::array{frame, frame - 1, frame + 1}, [&](std::int64_t near) {
            return timeOf(*item.dataset, std::clamp<std::int64_t>(near, 0, item.dataset->layout.frames - 1))
                .ends_with(midnight);
        }))
        time.chop(midnight.size());

    return time.isEmpty() && item.dataset->layout.frames > 1 ? QObject::tr("frame %1").arg(frame) : time;
}

void drawHeading(Drawing& drawing, const QPointF& anchor, Qt::Alignment alignment, const QString& text,
                 double room, int size, const QColor& ink) {
    if (!text.isEmpty())
        drawing.marks.emplace_back(Drawing::Text{
            anchor, alignment | Qt::AlignBottom,
            QFontMetricsF(Drawing::fontOf(size)).elidedText(text, Qt::ElideMiddle, room), ink, size});
}

/// Draws a panel with its heading, its axes and its colour bars.
PanelKeys drawFramedPanel(Drawing& drawing, const Panel& panel, const FigureStyle& style, Engine& engine,
                          const Task& task) {
    const PanelKeys keys = drawPanel(drawing, panel, style, engine, task);
    const QRectF& place = panel.place;
    drawHeading(drawing, {place.center().x(), place.top() - figure::gap}, Qt::AlignHCenter, panel.heading,
                place.width() + figure::gap, figure::labelSize, style.ink());
    if (!panel.axes.empty()) drawFrame(drawing, place, style.ink());
    for (const Axis& axis : panel.axes) axis.draw(drawing, place, style.ink());
    const double height = PanelRow::barHeightFor(place.height());
    for (QPointF corner = place.topRight(); const ColourBar& bar : panel.bars) {
        corner.rx() += barDistance;
        drawColourBar(drawing, bar, corner, height, style.ink(),
                      &bar == panel.bars.data() ? keys.levels : std::vector<double>());
        corner.rx() += widthOf(bar, height);
    }
    return keys;
}

void requireDrawable(const Drawing& drawing) {
    const QSize pixels = drawing.pixels();
    if (std::max(pixels.width(), pixels.height()) > largestPictureSide)
        throw Error(fmt::format("The figure would have {} × {} pixels, and the limit is {} along a side. "
                                "Lower its width or its resolution.",
                                pixels.width(), pixels.height(), largestPictureSide));
}

}  // namespace

QString usualTitleOf(std::span<const Shot> shots) {
    return shots.front().namesItem ? QString() : longNameOf(*shots.front().item.dataset);
}

Drawing figureOf(std::span<const Shot> shots, const FigureStyle& style, Engine& engine, const Task& task) {
    Drawing drawing{{style.millimetres / millimetresPerInch * unitsPerInch, 0},
                    style.pixelsPerInch,
                    style.groundColour()};
    std::vector<Panel> panels = panelsOf(shots, style, engine, task);
    const QString title =
        style.has(FigurePart::Title) ? style.title.value_or(usualTitleOf(shots)) : QString();
    // What is said of a single panel shares the title's line.
    QStringList remarks{panels.size() == 1 ? std::exchange(panels.front().heading, {}) : QString(),
                        style.has(FigurePart::Time) ? timeLabelOf(shots.front().item) : QString()};
    remarks.removeAll(QString());
    const QString remark = remarks.join(", ");
    const double baseline = pageMargin + (0.8 * figure::titleSize);
    double bottom = title.isEmpty() && remark.isEmpty() ? pageMargin : baseline + (1.5 * figure::gap);

    const std::size_t columns = columnsFor(panels.size());
    for (std::size_t first = 0; first < panels.size(); first += columns)
        bottom = PanelRow(std::span(panels).subspan(first, std::min(columns, panels.size() - first)))
                     .place(drawing.size.width(), first == 0 ? bottom : bottom + (1.5 * figure::gap),
                            unitsPerInch / style.pixelsPerInch);
    drawing.size.setHeight(bottom + pageMargin);
    requireDrawable(drawing);

    PanelKeys keys;
    for (const Panel& panel : panels)
        if (PanelKeys own = drawFramedPanel(drawing, panel, style, engine, task); !keys.arrow)
            keys = std::move(own);
    const double remarkWidth =
        remark.isEmpty() ? 0 : Drawing::widthOf(remark, figure::labelSize) + (3 * figure::gap);
    const double needed = Drawing::widthOf(title, figure::titleSize) + remarkWidth;
    // The title's line is as wide as the first row's data, unless it needs more.
    const double right =
        std::min(std::max(panels.at(columns - 1).place.right(), panels.front().place.left() + needed),
                 drawing.size.width() - pageMargin);
    const double left = std::max(std::min(panels.front().place.left(), right - needed), pageMargin);
    drawHeading(drawing, {left, baseline}, Qt::AlignLeft, title, right - left - remarkWidth + 1,
                figure::titleSize, style.ink());
    drawHeading(drawing, {right, baseline}, Qt::AlignRight, remark, right - left + 1, figure::labelSize,
                style.ink());
    if (style.has(FigurePart::Legend))
        drawing.size.rheight() += drawLegend(drawing, panels, keys, bottom, style.ink());
    return drawing;
}

}  // namespace texelscope
