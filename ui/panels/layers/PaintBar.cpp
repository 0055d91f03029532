#include "ui/panels/layers/PaintBar.h"
#include "core/base/Text.h"
#include "core/data/TypedText.h"
#include "core/scene/items/LabelLayers.h"
#include "core/scene/items/Space.h"
#include "core/scene/looks/Shading.h"
#include "ui/controls/Controls.h"
#include "ui/controls/ValueField.h"
#include <QAction>
#include <QCheckBox>
#include <fmt/format.h>

namespace texelscope {
namespace {

/// Reads LOW:HIGH, of which either end may be left out.
ValueRange parseOpenRange(const std::string& text) {
    const auto ends = splitAt(text, ":");
    if (ends.size() != 2) throw Error(fmt::format("\"{}\" should be LOW:HIGH, LOW: or :HIGH.", text));
    const ValueRange range{ends[0].empty() ? -HUGE_VAL : parseFinite(ends[0], "the low end"),
                           ends[1].empty() ? HUGE_VAL : parseFinite(ends[1], "the high end")};
    if (range.low > range.high)
        throw Error(fmt::format("the low end of \"{}\" should not be above the high end.", text));
    return range;
}

QString endText(double end) {
    return std::isfinite(end) ? QString::number(end, 'g', 6) : QString();
}

/// A check box that shows and triggers an action.
QCheckBox* checkBoxOf(QAction& action, const QString& text) {
    auto* const box = described(new QCheckBox(text), text, action.toolTip());
    box->setFocusPolicy(Qt::TabFocus);
    QObject::connect(box, &QCheckBox::clicked, &action, &QAction::trigger);
    QObject::connect(&action, &QAction::changed, box, [box, &action] {
        box->setChecked(action.isChecked());
        box->setVisible(action.isEnabled());
    });
    return box;
}

}  // namespace

PaintBar::PaintBar(Document& document, LabelPainter& painter, Messages& messages, QAction& unusedLabel,
                   QAction& round, QAction& limited)
    : m_document(&document), m_painter(&painter), m_swatch(new QLabel),
      m_label(new ValueField(messages, tr("Label to paint"), tr("The label that the brush and the fill give"),
                             [&painter](const std::string& text) {
                                 const std::int64_t label = parseCount(text, "the label");
                                 painter.editSettings(
                                     [&](LabelPainter::Settings& settings) { settings.label = label; });
                             })),
      m_diameter(new ValueField(messages, tr("Width of the brush"), tr("The brush's diameter (< and >)"),
                                [&painter](const std::string& text) {
                                    const double diameter = parseFinite(text, "the width");
                                    if (diameter <= 0) throw Error("the width should be more than 0.");
                                    painter.editSettings([&](LabelPainter::Settings& settings) {
                                        settings.diameter = diameter;
                                    });
                                })),
      m_unit(quietLabel()),
      m_range(new ValueField(messages, tr("Range to paint within"),
                             tr("The image's values that may be painted, as LOW:HIGH, LOW: or :HIGH"),
                             [&painter](const std::string& text) {
                                 const ValueRange range = parseOpenRange(text);
                                 painter.editSettings(
                                     [&](LabelPainter::Settings& settings) { settings.range = range; });
                             })) {
    m_swatch->setFixedSize(12, 12);
    auto* const line = new QHBoxLayout(this);
    line->setContentsMargins(18, 0, 0, 0);
    line->setSpacing(9);
    for (QWidget* const part : std::initializer_list<QWidget*>{
             quietLabel(tr("Label")), m_swatch, m_label, toolButton(unusedLabel, "plus-lg"),
             row({{quietLabel(tr("Width")), 0}, {m_diameter, 0}, {m_unit, 0}}), checkBoxOf(round, tr("3D")),
             checkBoxOf(limited, tr("Within")), m_range})
        line->addWidget(part);
    line->addStretch();
    for (ValueField* const field : {m_label, m_diameter, m_range})
        field->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Ignored);
    connect(&painter, &LabelPainter::changed, this, &PaintBar::showSettings);
    connect(&document, &Document::changed, this, &PaintBar::showSettings);
}

void PaintBar::showSettings() {
    const Item* const scene = m_document->current();
    if (!m_painter->tool() || scene == nullptr || paintedItemOf(*scene) == nullptr) return;
    const LabelPainter::Settings& settings = m_painter->settings();
    const Layer* const layer = findLayer(scene->view, paintedItemOf(*scene)->id);
    const QColor colour = layer != nullptr && layer->colour
                              ? *layer->colour
                              : colourOfLabel(static_cast<double>(settings.label));
    const QString style = QString("background: %1; border-radius: 3px")
                              .arg(settings.label != 0 ? colour.name() : "transparent");
    if (m_swatch->styleSheet() != style) m_swatch->setStyleSheet(style);
    m_label->showValue(QString::number(settings.label));
    m_diameter->showValue(QString::number(settings.diameter, 'g', 3));
    m_diameter->parentWidget()->setVisible(m_painter->hasBrush());
    m_unit->setText(qt(Metric(*scene).unit()));
    m_range->showValue(endText(settings.range.low) + ':' + endText(settings.range.high));
    m_range->setVisible(settings.isLimited);
}

}  // namespace texelscope
