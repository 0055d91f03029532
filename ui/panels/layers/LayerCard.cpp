#include "ui/panels/layers/LayerCard.h"
#include "core/data/TypedText.h"
#include "core/scene/items/Scene.h"
#include "ui/controls/Controls.h"
#include "ui/controls/SliderField.h"
#include <QCheckBox>
#include <QColorDialog>

namespace texelscope {
namespace {

/// The choices of the colour box that are no colour.
enum ColourChoice : std::int8_t { EachItsOwn = -1, AnotherColour = -2 };

}  // namespace

LayerCard::LayerCard(Document& document, LayerEditor& editor, Messages& messages)
    : m_document(&document), m_editor(&editor), m_form(new Form),
      m_style(
          choiceBox(tr("Style of the layer"), tr("Labels get a colour each, and are never interpolated"))),
      m_blending(choiceBox(tr("Blending of the layer"), tr("How its colours meet those under it"))),
      m_opacity(new SliderField(messages, tr("Opacity"), tr("From 0 to 1"), SliderField::Scale::linear(100),
                                [this](double opacity) { setOpacity(std::clamp(opacity, 0.0, 1.0)); })),
      m_colourMap(choiceBox(tr("Colour map of the layer"), tr("Its own colours"))),
      m_colour(choiceBox(tr("Colour of the layer"), tr("A colour for each label, or one for all"))),
      m_range(new ValueField(messages, tr("Range of the layer"),
                             tr("The values at the ends of its colour map, as LOW:HIGH"),
                             [this](const std::string& text) {
                                 edit([range = parseRange(text)](Layer& layer) { layer.tone.range = range; });
                             })),
      m_hidesLow(described(new QCheckBox(tr("Hide low")), tr("Hide low values"),
                           tr("Values up to the low end of the range are clear"))) {
    setObjectName("card");
    m_blending->addItems({tr("Cover"), tr("Add"), tr("Multiply"), tr("Lighten")});
    m_colour->setIconSize({10, 10});
    m_colour->addItem(tr("Each its own"), EachItsOwn);
    const QStringList names{tr("Red"),    tr("Green"), tr("Blue"),   tr("Yellow"),
                            tr("Violet"), tr("Cyan"),  tr("Orange"), tr("Pink")};
    for (qsizetype index = 0; const std::uint32_t colour : maskColours)
        m_colour->addItem(swatchOf(colour), names.at(index++), colour);
    m_colour->addItem(tr("Another…"), AnotherColour);
    addRow(*m_form, tr("Show"), row({{m_style, 1}, {m_blending, 1}}));
    addRow(*m_form, tr("Opacity"), m_opacity);
    addRow(*m_form, tr("Colours"), m_colourMap);
    addRow(*m_form, tr("Colour"), m_colour);
    addRow(*m_form, tr("Range"), row({{m_range, 1}, {m_hidesLow, 0}}));
    m_form->setContentsMargins(9, 7, 9, 7);
    m_form->setVerticalSpacing(4);
    setLayout(m_form);

    connect(m_style, &QComboBox::activated, this, [this] {
        edit([style = static_cast<Layer::Style>(m_style->currentData().toInt())](Layer& layer) {
            if (std::exchange(layer.style, style) == Layer::Style::Outlines) layer.opacity = Layer().opacity;
            if (style == Layer::Style::Outlines) layer.opacity = 1;
        });
    });
    connect(m_blending, &QComboBox::activated, this, [this](int choice) {
        edit([&](Layer& layer) { layer.blending = static_cast<Blending>(choice); });
    });
    connect(m_colourMap, &QComboBox::activated, this, [this] {
        edit([this](Layer& layer) { layer.tone.colourMap = m_colourMap->currentText().toStdString(); });
    });
    connect(m_colour, &QComboBox::activated, this, [this] {
        const int choice = m_colour->currentData().toInt();
        if (choice != AnotherColour) {
            edit([&](Layer& layer) {
                layer.colour = choice >= 0 ? std::optional<std::uint32_t>(choice) : std::nullopt;
            });
            return;
        }
        auto* const dialog = new QColorDialog(this);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        connect(dialog, &QColorDialog::colorSelected, this, [this](const QColor& colour) {
            edit([&](Layer& layer) { layer.colour = colour.rgb() & RGB_MASK; });
        });
        dialog->open();
        showLayer();
    });
    connect(m_hidesLow, &QCheckBox::clicked, this,
            [this](bool on) { edit([&](Layer& layer) { layer.hidesLow = on; }); });
    connect(&document, &Document::changed, this, &LayerCard::showLayer);
    showLayer();
}

void LayerCard::edit(const std::function<void(Layer&)>& change) {
    if (const Item* const scene = m_document->current())
        m_editor->editLook(scene->id, scene->view.activeLayerId, change);
}

void LayerCard::setOpacity(double opacity) {
    edit([&](Layer& layer) { layer.opacity = opacity; });
    m_document->edit([&](ViewState& view) {
        if (view.activeLayerId == 0) view.opacity = opacity;
    });
}

void LayerCard::showColour(const std::optional<std::uint32_t>& colour) {
    const int choice = colour ? static_cast<int>(*colour) : int{EachItsOwn};
    if (m_colour->findData(choice) < 0)
        m_colour->insertItem(m_colour->count() - 1, swatchOf(*colour), QColor(*colour).name(), choice);
    m_colour->setCurrentIndex(m_colour->findData(choice));
}

void LayerCard::showLayer() {
    const Item* const scene = m_document->current();
    setVisible(scene != nullptr && (!scene->view.layers.empty() || scene->view.opacity < 1));
    if (isHidden()) return;
    const Layer* const layer = findLayer(scene->view, scene->view.activeLayerId);
    const bool showsValues = layer != nullptr && layer->style == Layer::Style::Values;
    m_form->setRowVisible(m_style->parentWidget(), layer != nullptr);
    m_form->setRowVisible(m_colourMap, showsValues);
    m_form->setRowVisible(m_colour, layer != nullptr && layer->showsLabels());
    m_form->setRowVisible(m_range->parentWidget(), showsValues);
    m_opacity->showValue(layer != nullptr ? layer->opacity : scene->view.opacity, 0, 1);
    if (layer == nullptr) return;

    Choices styles{{0, tr("Values")}, {1, tr("Labels")}, {2, tr("Outlines")}};
    const Item& over = *scene->layerItems.at(layer->itemId);
    if (layer->style == Layer::Style::Colours || (over.ready && over.shownChannels().size() > 1))
        styles.emplace_back(3, tr("Colours"));
    setChoices(*m_style, styles);
    m_style->setCurrentIndex(static_cast<int>(layer->style));
    m_blending->setCurrentIndex(static_cast<int>(layer->blending));
    showColourMap(*m_colourMap, layer->tone.colourMap);
    showColour(layer->colour);
    const ValueRange& range = layer->tone.range;
    m_range->showValue(textWithin(range.low, range.width()) + ':' + textWithin(range.high, range.width()));
    m_hidesLow->setChecked(layer->hidesLow);
}

}  // namespace texelscope
