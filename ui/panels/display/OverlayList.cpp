#include "ui/panels/display/OverlayList.h"

#include "core/base/Text.h"
#include "core/data/TypedText.h"
#include "core/view/Wording.h"
#include "core/view/looks/Theme.h"
#include "ui/controllers/Overlays.h"
#include "ui/controls/Controls.h"
#include "ui/controls/SliderField.h"

#include "ui/style/Styling.h"
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>

namespace texelscope {

class OverlayCard : public QFrame {
public:
    OverlayCard(Workbench& bench, std::size_t position)
        : m_document(&bench.document), m_position(position), m_form(form()), m_name(plainLabel()),
          m_style(choiceBox(OverlayList::tr("Style of the overlay"),
                            OverlayList::tr("Labels get a colour each, and are never interpolated"))),
          m_opacity(
              new SliderField(bench.messages, OverlayList::tr("Opacity"), OverlayList::tr("From 0 to 1"),
                              SliderField::Scale::linear(100),
                              [this](double opacity) {
                                  edit([&](Overlay& own) { own.opacity = std::clamp(opacity, 0.0, 1.0); });
                              })),
          m_colourMap(
              choiceBox(OverlayList::tr("Colour map of the overlay"), OverlayList::tr("Its own colours"))),
          m_range(
              new ValueField(bench.messages, OverlayList::tr("Range of the overlay"),
                             OverlayList::tr("The values at the ends of its colour map, as LOW:HIGH"),
                             [this](const std::string& text) {
                                 edit([range = parseRange(text)](Overlay& own) { own.tone.range = range; });
                             })),
          m_hidesLow(described(new QCheckBox(OverlayList::tr("Hide low")), OverlayList::tr("Hide low values"),
                               OverlayList::tr("Values up to the low end of the range are clear"))),
          m_rangeRow(row({{m_range, 1}, {m_hidesLow, 0}})) {
        setObjectName("card");
        m_name->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        m_style->addItems(
            {OverlayList::tr("Values"), OverlayList::tr("Labels"), OverlayList::tr("Outlines of labels")});
        QToolButton* const remove =
            iconButton("x-lg", OverlayList::tr("Remove the overlay"), OverlayList::tr("The item stays open"));
        addRow(*m_form, OverlayList::tr("Show"), m_style);
        addRow(*m_form, OverlayList::tr("Opacity"), m_opacity);
        addRow(*m_form, OverlayList::tr("Colours"), m_colourMap);
        addRow(*m_form, OverlayList::tr("Range"), m_rangeRow);
        auto* const column = new QVBoxLayout(this);
        column->setContentsMargins(9, 5, 9, 8);
        column->setSpacing(4);
        column->addWidget(row({{m_name, 1}, {remove, 0}}));
        column->addLayout(m_form);
        connect(m_style, &QComboBox::activated, this, [this](int row) {
            edit([&](Overlay& own) {
                own.style = static_cast<Overlay::Style>(row);
                own.opacity =
                    own.style == Overlay::Style::Outlines ? 1 : std::min(own.opacity, Overlay().opacity);
            });
            followOverlayStyle(*m_document, Overlay(m_document->current()->view.overlays.at(m_position)));
        });
        connect(m_colourMap, &QComboBox::activated, this, [this] {
            edit([this](Overlay& own) { own.tone.colourMap = m_colourMap->currentText().toStdString(); });
        });
        connect(m_hidesLow, &QCheckBox::clicked, this,
                [this](bool on) { edit([&](Overlay& own) { own.hidesLow = on; }); });
        connect(remove, &QToolButton::clicked, this, [this] {
            m_document->edit([this](ViewState& view) {
                view.overlays.erase(view.overlays.begin() + static_cast<std::ptrdiff_t>(m_position));
            });
        });
    }

    void showOverlay(const Overlay& overlay) {
        m_name->setText(qt(overlay.dataset->name));
        m_name->setToolTip(plainTip(m_name->text()));
        m_style->setCurrentIndex(static_cast<int>(overlay.style));
        m_opacity->showValue(overlay.opacity, 0, 1);
        showColourMap(*m_colourMap, overlay.tone.colourMap);
        const ValueRange& range = overlay.tone.range;
        m_range->showValue(textWithin(range.low, range.width()) + ':' +
                           textWithin(range.high, range.width()));
        m_hidesLow->setChecked(overlay.hidesLow);
        showRow(*m_form, m_colourMap, overlay.style == Overlay::Style::Values);
        showRow(*m_form, m_rangeRow, overlay.style == Overlay::Style::Values);
    }

private:
    void edit(const std::function<void(Overlay&)>& change) {
        // A field that loses the focus as its card goes still hands in its text.
        if (!isHidden()) m_document->edit([&](ViewState& view) { change(view.overlays.at(m_position)); });
    }

    Document* m_document;
    std::size_t m_position;
    QFormLayout* m_form;
    QLabel* m_name;
    QComboBox* m_style;
    SliderField* m_opacity;
    QComboBox* m_colourMap;
    ValueField* m_range;
    QCheckBox* m_hidesLow;
    QWidget* m_rangeRow;
};

OverlayList::OverlayList(Workbench& bench, QMenu& others) : m_bench(&bench), m_cardColumn(new QVBoxLayout) {
    auto* const add = described(new QPushButton(icon("plus-lg"), tr("Add overlay")), tr("Add overlay"),
                                tr("Lay another open item over the slices, at its place in the world"));
    add->setMenu(&others);
    m_add = add;
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(3, 6, 3, 0);
    column->setSpacing(8);
    column->addWidget(add);
    column->addLayout(m_cardColumn);
    connect(&bench.document, &Document::changed, this, &OverlayList::showItem);
    connect(&bench.document, &Document::rowsInserted, this, &OverlayList::showItem);
    showItem();
}

void OverlayList::showItem() {
    const Item* const item = m_bench->document.current();
    const std::vector<Overlay> overlays = item != nullptr ? item->view.overlays : std::vector<Overlay>();
    m_add->setEnabled(item != nullptr && m_bench->document.rowCount() > std::ssize(overlays) + 1);
    if (m_cards.size() != overlays.size()) {
        m_cards.clear();
        clearLayout(*m_cardColumn);
        while (m_cards.size() < overlays.size())
            m_cardColumn->addWidget(m_cards.emplace_back(new OverlayCard(*m_bench, m_cards.size())));
    }
    for (std::size_t index = 0; index < overlays.size(); ++index)
        m_cards[index]->showOverlay(overlays[index]);
}

}  // namespace texelscope
