#include "ui/panels/display/DisplayPanel.h"

#include "core/base/Text.h"
#include "core/view/Wording.h"
#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"
#include "ui/controls/SliderField.h"
#include "ui/panels/display/ChannelList.h"
#include "ui/panels/display/HistogramView.h"

#include "core/scene/items/ItemObjects.h"
#include "ui/panels/display/ToneMapControls.h"
#include "ui/panels/textures/TextureControls.h"
#include <QCheckBox>
#include <QPushButton>
#include <QSlider>

namespace texelscope {
namespace {

constexpr double gammaStepsPerOctave = 50;

QString fractionText(std::int64_t count, std::int64_t total) {
    constexpr std::int64_t fewEnoughToCount = 1000;
    return count < fewEnoughToCount
               ? QString::number(count)
               : qt(toRoundedText(100 * static_cast<double>(count) / static_cast<double>(total),
                                  count * 10 < total ? 2 : 3)) +
                     '%';
}

}  // namespace

DisplayPanel::DisplayPanel(Document& document, Analysis& analysis, RangeFinder& ranges, Jobs& jobs,
                           Messages& messages)
    : m_document(&document), m_analysis(&analysis), m_messages(&messages), m_form(new Form),
      m_clipping(described(paragraph(), tr("Clipped"), {})),
      m_countAll(described(new QPushButton(tr("Count all")), tr("Count all"),
                           tr("Go through every texel, for an exact histogram and exact statistics"))),
      m_colourMap(
          choiceBox(tr("Colour map"), tr("The colours from the low end of the range to the high end"))),
      m_channelColour(choiceBox(tr("Channel's colour"), tr("The chosen channel's colour in the composite"))),
      m_srgb(described(new QCheckBox(tr("sRGB")), tr("sRGB"),
                       tr("The values are linear light: encode them as sRGB for the screen (L)"))),
      m_checkerboard(described(new QCheckBox(tr("Alpha")), tr("Alpha"),
                               tr("Let a checkerboard show through, or ignore alpha (K)"))),
      m_logarithmic(described(new QCheckBox(tr("Log")), tr("Logarithmic range"),
                              tr("Give equal ratios equal steps of colour (Ctrl+Shift+G)"))) {
    m_clipping->setFont(smallFont());
    for (const auto& [name, colour] : {std::pair(tr("Red"), 0xff0000U),
                                       {tr("Green"), 0x00ff00},
                                       {tr("Blue"), 0x0060ff},
                                       {tr("Cyan"), 0x00ffff},
                                       {tr("Magenta"), 0xff00ff},
                                       {tr("Yellow"), 0xffff00},
                                       {tr("Orange"), 0xff8000},
                                       {tr("White"), 0xffffff}})
        m_channelColour->addItem(swatchOf(colour), name, colour);
    m_channelColour->setIconSize({10, 10});
    // The channel display takes the colour map's place, and would widen the dock while both are there.
    m_channelColour->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_exposure = new SliderField(messages, tr("Exposure"), tr("Each stop halves the range (E, Shift+E)"),
                                 SliderField::Scale::linear(10), [this](double stops) {
                                     editTone([&](ToneMapping& tone) { tone.setExposure(stops); });
                                 });
    m_gamma = new SliderField(
        messages, tr("Gamma"), tr("Above 1 brightens the low values, and below 1 darkens them"),
        {[](int steps) { return std::round(100 * std::exp2(steps / gammaStepsPerOctave)) / 100; },
         [](double gamma) { return gammaStepsPerOctave * std::log2(gamma); }},
        [this](double gamma) { editTone([&](ToneMapping& tone) { tone.gamma = gamma; }); });

    addRow(*m_form, tr("Objects"), m_objectsRow = makeObjectsRow());
    addRow(*m_form, tr("Range"), makeRangeRow());
    addRow(*m_form, tr("Clipped"), row({{m_clipping, 1}, {m_countAll, 0}}));
    m_countAll->hide();
    connect(m_countAll, &QPushButton::clicked, &analysis, &Analysis::countAll);
    addRow(*m_form, tr("Exposure"), m_exposure);
    addRow(*m_form, tr("Gamma"), m_gamma);
    addRow(*m_form, tr("Colours"),
           row({{m_colourMap, 1}, {m_channelColour, 1}, {m_checkerboard, 1}, {m_srgb, 0}}));
    new ToneMapControls(document, jobs, *m_form);
    new TextureControls(document, messages, *m_form);
    m_form->setVerticalSpacing(4);
    m_form->setContentsMargins(4, 0, 4, 0);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(6, 2, 6, 10);
    // Without a greatest height, the panel takes half the window when the list of channels appears.
    column->setSizeConstraint(QLayout::SetMinAndMaxSize);
    auto* const controls = new QWidget;
    controls->setLayout(m_form);
    controls->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    column->addWidget(m_histogram = new HistogramView(document, analysis));
    column->addWidget(new ChannelList(document));
    column->addWidget(controls);

    connect(m_colourMap, &QComboBox::textActivated, this, [this](const QString& name) {
        editTone([&](ToneMapping& tone) { tone.colourMap = name.toStdString(); });
    });
    connect(m_channelColour, &QComboBox::activated, this, [&] {
        document.edit([this](ViewState& view) {
            view.looks.at(view.channel.value()).colour = m_channelColour->currentData().toUInt();
        });
    });
    connect(m_logarithmic, &QCheckBox::clicked, this, [this, &ranges](bool on) {
        m_logarithmic->setChecked(!on);
        ranges.setLogarithmic(on);
    });
    connect(m_srgb, &QCheckBox::clicked, this,
            [this](bool on) { editTone([&](ToneMapping& tone) { tone.encodesSrgb = on; }); });
    connect(m_checkerboard, &QCheckBox::clicked, this,
            [&](bool on) { document.edit([&](ViewState& view) { view.checkerboard = on; }); });
    connect(&document, &Document::changed, this, &DisplayPanel::showItem);
    connect(&analysis, &Analysis::changed, this, &DisplayPanel::showClipping);
    showItem();
}

QWidget* DisplayPanel::makeObjectsRow() {
    m_objectStyle = choiceBox(tr("Style of the objects"),
                              tr("How the objects are laid over the image that they were found in"));
    m_objectStyle->addItems({tr("Tint"), tr("Outlines"), tr("Alone")});
    m_objectOpacity = described(new QSlider(Qt::Horizontal), tr("Opacity of the objects"),
                                tr("How strongly the objects tint the image"));
    m_objectOpacity->setRange(5, 100);
    connect(m_objectStyle, &QComboBox::activated, this, [this](int style) {
        m_document->edit(
            [&](ViewState& view) { view.objects.style = static_cast<ObjectsView::Style>(style); });
    });
    connect(m_objectOpacity, &QSlider::valueChanged, this, [this](int percent) {
        m_document->edit([&](ViewState& view) { view.objects.opacity = percent / 100.0; });
    });
    return row({{m_objectStyle, 1}, {m_objectOpacity, 1}});
}

void DisplayPanel::showObjects(const Item* item) {
    const bool hasImage = item != nullptr && !item->showsOriginal && imageUnder(*item);
    m_form->setRowVisible(m_objectsRow, hasImage);
    if (!hasImage) return;
    m_objectStyle->setCurrentIndex(static_cast<int>(item->view.objects.style));
    const QSignalBlocker blocker(m_objectOpacity);
    m_objectOpacity->setValue(qRound(100 * item->view.objects.opacity));
    m_objectOpacity->setEnabled(item->view.objects.style == ObjectsView::Style::Tint);
}

QWidget* DisplayPanel::makeRangeRow() {
    // An end that is typed beyond the other takes that one along.
    m_low = new ValueField(
        *m_messages, tr("Low end of the range"), tr("This value and lower ones get the first colour"),
        [this](const std::string& text) {
            editTone([low = parseFinite(text, "it")](ToneMapping& tone) {
                tone.range = {low, low < tone.range.high ? tone.range.high : low + tone.range.width()};
            });
        });
    m_high = new ValueField(
        *m_messages, tr("High end of the range"), tr("This value and higher ones get the last colour"),
        [this](const std::string& text) {
            editTone([high = parseFinite(text, "it")](ToneMapping& tone) {
                tone.range = {high > tone.range.low ? tone.range.low : high - tone.range.width(), high};
            });
        });
    return row({{m_low, 1}, {quietLabel(tr("to")), 0}, {m_high, 1}, {m_logarithmic, 0}});
}

void DisplayPanel::editTone(const std::function<void(ToneMapping&)>& change) const {
    m_document->editItem([&](Item& item) { editDrawnTone(item, change); });
}

void DisplayPanel::showChannelDisplay(const Item* item) {
    m_channelColour->setVisible(item != nullptr && item->isBlended());
    if (m_channelColour->isHidden()) return;
    const std::uint32_t colour = item->view.looks.at(*item->view.channel).colour;
    if (m_channelColour->findData(colour) < 0)
        m_channelColour->addItem(swatchOf(colour), QColor(colour).name(), colour);
    m_channelColour->setCurrentIndex(m_channelColour->findData(colour));
}

void DisplayPanel::showItem() {
    const Item* item = m_document->current();
    showObjects(item);
    // Under objects, the controls are those of their image.
    const bool isUnder = item != nullptr && isTinted(*item);
    const std::optional<Item> drawn = isUnder ? std::optional(drawnItem(*item)) : std::nullopt;
    showChannelDisplay(isUnder ? nullptr : item);
    if (drawn) item = &*drawn;
    m_histogram->setVisible(!isUnder);
    m_form->setRowVisible(m_clipping->parentWidget(), !isUnder);
    setEnabled(item != nullptr);
    m_colourMap->setVisible(item == nullptr || item->usesColourMap());
    m_checkerboard->setVisible(item != nullptr && !isUnder && item->hasAlpha());
    m_checkerboard->setChecked(item != nullptr && item->view.checkerboard);

    const ToneMapping tone = item != nullptr ? item->view.tone() : ToneMapping();
    m_low->showValue(
        item != nullptr ? textWithin(tone.range.low, tone.isLogarithmic ? tone.range.low : tone.range.width())
                        : "");
    m_high->showValue(item != nullptr ? textWithin(tone.range.high, tone.range.width()) : "");
    showColourMap(*m_colourMap, tone.colourMap);
    m_exposure->showValue(tone.exposure, -8, 8);
    m_gamma->showValue(tone.gamma, 0.25, 4);
    m_srgb->setChecked(tone.encodesSrgb);
    m_srgb->setEnabled(!tone.isLogarithmic);
    m_logarithmic->setChecked(tone.isLogarithmic);
    m_logarithmic->setVisible(!isUnder);
}

void DisplayPanel::showClipping() {
    const std::optional<Analysis::Clipping>& counts = m_analysis->clipping();
    m_countAll->setVisible(m_analysis->canCountAll());
    QStringList parts;
    QStringList exact;
    if (counts) {
        for (const auto& [count, text] : {std::pair(counts->below, tr("%1 below")),
                                          {counts->above, tr("%1 above")},
                                          {counts->nan, tr("%1 NaN")}}) {
            if (count > 0) parts << text.arg(fractionText(count, counts->total()));
            exact << text.arg(count);
        }
    }
    const bool isExact = !counts || counts->isExact;
    if (counts && parts.isEmpty()) parts << (isExact ? tr("Nothing") : tr("nothing"));
    m_clipping->setText(isExact ? parts.join(", ") : tr("So far %1").arg(parts.join(", ")));
    m_clipping->setToolTip(plainTip(exact.join(", ")));
}

}  // namespace texelscope
