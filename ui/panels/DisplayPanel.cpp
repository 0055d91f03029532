#include "ui/panels/DisplayPanel.h"

#include "core/data/Text.h"
#include "ui/controls/Controls.h"
#include "ui/controls/IndexSlider.h"
#include "ui/controls/ValueField.h"
#include "ui/panels/HistogramView.h"
#include "ui/style/ColourMaps.h"
#include "ui/style/Theme.h"
#include "ui/style/Wording.h"

#include <QSlider>

namespace texelscope {
namespace {

constexpr double gammaStepsPerOctave = 50;
constexpr QSize swatchSize(52, 10);

QString shareText(std::int64_t count, std::int64_t total) {
    constexpr std::int64_t fewEnoughToCount = 1000;
    return count < fewEnoughToCount
               ? QString::number(count)
               : qt(toRoundedText(100 * static_cast<double>(count) / static_cast<double>(total),
                                  count * 10 < total ? 2 : 3)) +
                     '%';
}

}  // namespace

DisplayPanel::DisplayPanel(Workbench& bench)
    : m_bench(&bench), m_form(form()), m_clipping(paragraph()),
      m_colourMap(
          choiceBox(tr("Colour map"), tr("The colours from the low end of the range to the high end"))),
      m_channel(choiceBox(tr("Channel"), tr("The channel to show (R, G, B, A)"))),
      m_frame(new IndexSlider(tr("Frame"), tr("The frame to show (comma, period)"))),
      m_layer(new IndexSlider(tr("Layer"), tr("The layer to show"))) {
    m_clipping->setFont(smallFont());
    m_colourMap->setIconSize(swatchSize);
    for (const char* name : offeredColourMaps) addColourMap(name);
    addRow(*m_form, tr("Range"), makeRangeRow());
    addRow(*m_form, tr("Clipped"), m_clipping);
    addRow(*m_form, tr("Colours"), m_colourMap);
    addRow(*m_form, tr("Gamma"), makeGammaRow());
    addRow(*m_form, tr("Channel"), m_channel);
    addRow(*m_form, tr("Frame"), m_frame);
    addRow(*m_form, tr("Layer"), m_layer);
    m_form->setContentsMargins(4, 0, 4, 0);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(6, 2, 6, 10);
    column->addWidget(new HistogramView(bench), 1);
    column->addLayout(m_form);

    Document& document = bench.document;
    connect(m_colourMap, &QComboBox::textActivated, this, [&](const QString& name) {
        document.edit([&](ViewState& view) { view.colourMap = name.toStdString(); });
    });
    connect(m_channel, &QComboBox::activated, this, [&] {
        document.edit([channel = m_channel->currentData().toInt()](ViewState& view) {
            view.channel = channel < 0 ? std::nullopt : std::optional(channel);
        });
    });
    connect(m_frame, &IndexSlider::moved, this,
            [&](int index) { document.edit([&](ViewState& view) { view.subresource.frame = index; }); });
    connect(m_layer, &IndexSlider::moved, this,
            [&](int index) { document.edit([&](ViewState& view) { view.subresource.layer = index; }); });
    connect(&document, &Document::changed, this, &DisplayPanel::showItem);
    connect(&bench.analysis, &Analysis::changed, this, &DisplayPanel::showClipping);
    showItem();
}

QWidget* DisplayPanel::makeRangeRow() {
    // An end that is typed beyond the other takes that one along.
    m_low = new ValueField(
        m_bench->messages, tr("Low end of the range"), tr("This value and lower ones get the first colour"),
        [this](const std::string& text) {
            m_bench->document.edit([low = parseFinite(text, "it")](ViewState& view) {
                view.range = {low, low < view.range.high ? view.range.high : low + view.range.width()};
            });
        });
    m_high = new ValueField(
        m_bench->messages, tr("High end of the range"), tr("This value and higher ones get the last colour"),
        [this](const std::string& text) {
            m_bench->document.edit([high = parseFinite(text, "it")](ViewState& view) {
                view.range = {high > view.range.low ? view.range.low : high - view.range.width(), high};
            });
        });
    return row({{m_low, 1}, {quietLabel(tr("to")), 0}, {m_high, 1}});
}

QWidget* DisplayPanel::makeGammaRow() {
    const QString tip = tr("Above 1 brightens the low values, and below 1 darkens them");
    m_gammaSlider = described(new QSlider(Qt::Horizontal), tr("Gamma slider"), tip);
    m_gammaSlider->setRange(-100, 100);
    connect(m_gammaSlider, &QSlider::valueChanged, this, [this](int steps) {
        m_bench->document.edit([&](ViewState& view) {
            view.gamma = std::round(100 * std::exp2(steps / gammaStepsPerOctave)) / 100;
        });
    });
    m_gamma = new ValueField(m_bench->messages, tr("Gamma"), tip, [this](const std::string& text) {
        m_bench->document.edit([gamma = parseFinite(text, "it")](ViewState& view) { view.gamma = gamma; });
    });
    return row({{m_gammaSlider, 1}, {m_gamma, 0}});
}

void DisplayPanel::addColourMap(const QString& name) {
    m_colourMap->addItem(QPixmap::fromImage(colourMapImage(name.toStdString()).scaled(swatchSize * 4)), name);
}

void DisplayPanel::showItem() {
    const Item* const item = m_bench->document.current();
    setEnabled(item != nullptr);
    const Layout layout = item != nullptr ? item->dataset->layout : Layout();
    const auto showRow = [this](QWidget* field, bool shown) {
        if (m_form->isRowVisible(field) != shown) m_form->setRowVisible(field, shown);
    };
    showRow(m_channel, layout.image.channels > 1);
    showRow(m_frame, layout.frames > 1);
    showRow(m_layer, layout.layers > 1);
    showRow(m_colourMap, item == nullptr || !item->isComposite());

    const ViewState view = item != nullptr ? item->view : ViewState();
    m_low->showValue(item != nullptr ? textWithin(view.range.low, view.range.width()) : "");
    m_high->showValue(item != nullptr ? textWithin(view.range.high, view.range.width()) : "");
    if (m_colourMap->findText(qt(view.colourMap)) < 0) addColourMap(qt(view.colourMap));
    m_colourMap->setCurrentText(qt(view.colourMap));
    m_gamma->showValue(QString::number(view.gamma));
    const QSignalBlocker blocker(m_gammaSlider);
    if (!m_gammaSlider->isSliderDown())
        m_gammaSlider->setValue(qRound(gammaStepsPerOctave * std::log2(view.gamma)));
    m_frame->setIndex(view.subresource.frame, layout.frames);
    m_layer->setIndex(view.subresource.layer, layout.layers);
    if (item != nullptr) showChannels(*item);
}

void DisplayPanel::showChannels(const Item& item) {
    if (const std::uint64_t version = item.dataset->source->version();
        std::exchange(m_listedVersion, version) != version) {
        m_channel->clear();
        if (item.canComposite()) m_channel->addItem(tr("All, in colour"), -1);
        for (int channel = 0; const std::string& name : item.dataset->channelNames)
            m_channel->addItem(qt(name), channel++);
    }
    m_channel->setCurrentIndex(m_channel->findData(item.isComposite() ? -1 : item.shownChannels().front()));
}

void DisplayPanel::showClipping() {
    const std::optional<Histogram>& counts = m_bench->analysis.clipping();
    QStringList parts;
    QStringList exact;
    if (counts) {
        for (const auto& [count, text] : {std::pair(counts->below, tr("%1 below")),
                                          {counts->above, tr("%1 above")},
                                          {counts->nan, tr("%1 NaN")}}) {
            if (count > 0) parts << text.arg(shareText(count, counts->total()));
            exact << text.arg(count);
        }
    }
    m_clipping->setText(counts && parts.isEmpty() ? tr("Nothing") : parts.join(", "));
    m_clipping->setToolTip(plainTip(exact.join(", ")));
}

}  // namespace texelscope
