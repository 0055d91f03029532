#include "ui/panels/SamplerPanel.h"

#include <fmt/ranges.h>

#include "ui/controls/Form.h"
#include <QCheckBox>

#include "core/base/Text.h"
#include "core/data/TypedText.h"
#include "core/view/Wording.h"
#include "core/view/layout/PaneLayout.h"
#include "ui/controls/Controls.h"
#include "ui/controls/SliderField.h"
#include "ui/panels/SampleView.h"

namespace texelscope {
namespace {

/// As many as tell the channels' borders apart.
QString borderText(const Item& item) {
    const std::array<double, 4>& border = item.view.sampling.sampler.border;
    const bool alike = std::ranges::count(border, border.front()) == std::ssize(border);
    const std::int64_t count = alike ? 1 : std::min(item.dataset->layout.image.channels, std::ssize(border));
    return qt(fmt::format("{}", fmt::join(std::span(border).first(count), ", ")));
}

int coordinatesOf(const Item& item, const Lookup& lookup) {
    return lookup.isDirection ? 3 : dimensionsOf(item.fullSize());
}

void goToTyped(Item& item, const std::string& text) {
    Lookup lookup = lookupAt(item, item.pinned());
    const Real3 typed = parsePosition(text, 0.5);
    const int needed = coordinatesOf(item, lookup);
    if (std::ssize(splitAt(text, ",")) != needed)
        throw Error(fmt::format("it needs {} coordinates, between commas.", needed));
    if (lookup.isDirection && typed == Real3{}) throw Error("a direction cannot be zero.");
    for (int axis = 0; axis < needed; ++axis) lookup.at[axis] = typed[axis];
    goTo(item, imagePointOf(item, lookup));
}

}  // namespace

template <class Setting>
QComboBox* SamplerPanel::choice(const QString& name, const QString& tip, const QStringList& rows,
                                Setting setting) {
    QComboBox* const box = choiceBox(name, tip);
    box->addItems(rows);
    connect(box, &QComboBox::activated, this, [this, setting](int row) {
        m_document->edit([&](ViewState& view) {
            setting(view.sampling) =
                static_cast<std::remove_reference_t<decltype(setting(view.sampling))>>(row);
        });
    });
    m_showChoices.emplace_back(
        [box, setting](ViewState view) { box->setCurrentIndex(static_cast<int>(setting(view.sampling))); });
    return box;
}

SamplerPanel::SamplerPanel(Document& document, Cursor& cursor, SampleProbe& sampleProbe, Messages& messages)
    : m_document(&document), m_cursor(&cursor), m_messages(&messages), m_form(new Form) {
    QComboBox* const filter =
        choice(tr("Filter"), tr("How texels are blended. Cubic is the B-spline that passes through them (I)"),
               {tr("Nearest"), tr("Linear"), tr("Cubic")},
               [](SamplerState& state) -> auto& { return state.sampler.interpolation; });
    m_mipFilter = choice(tr("Mip filter"), tr("How a level of detail between two mips is read"),
                         {tr("Nearest mip"), tr("Blend mips")}, std::mem_fn(&SamplerState::mipFilter));
    m_level = new SliderField(messages, tr("Level of detail"), tr("A mip level, or a fraction between two"),
                              SliderField::Scale::linear(20), [&document](double level) {
                                  document.editItem([&](Item& item) { item.setLevel(level); });
                              });
    m_border = new ValueField(messages, tr("Border colour"),
                              tr("The value beyond a border: one number, or up to four between commas"),
                              [&document](const std::string& text) {
                                  document.edit([border = parseColour(text)](ViewState& view) {
                                      view.sampling.sampler.border = border;
                                  });
                              });
    QComboBox* const coordinates = choice(
        tr("Coordinates"), tr("Texel i has its centre at i + 0.5. Normalised coordinates go from 0 to 1"),
        {tr("Texels"), tr("Normalised")}, std::mem_fn(&SamplerState::coordinates));
    QComboBox* const read =
        choice(tr("Read mode"), tr("A normalised read gives integers as 0 or −1 to 1, and undoes sRGB"),
               {tr("Elements"), tr("Normalised")}, std::mem_fn(&SamplerState::read));
    QComboBox* const memory =
        choice(tr("Memory"), tr("What is behind the hardware's texture"),
               {tr("Array"), tr("Pitched"), tr("Linear")}, std::mem_fn(&SamplerState::memory));

    addRow(*m_form, tr("Filter"), row({{filter, 1}, {m_mipFilter, 1}}));
    addRow(*m_form, tr("Level"), m_level);
    addRow(*m_form, tr("Address"), m_addressRow = makeAddressRow());
    addRow(*m_form, tr("Border"), m_border);
    addRow(*m_form, tr("Read"), row({{read, 1}, {memory, 1}}));
    addRow(*m_form, tr("Look up"),
           row({{coordinates, 1}, {m_byDirection = new QCheckBox(tr("Direction")), 1}}));
    addRow(*m_form, tr("At"), makePointRow());
    m_form->setContentsMargins(3, 0, 3, 0);
    m_form->setVerticalSpacing(4);

    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(7, 8, 7, 6);
    column->addLayout(m_form);
    column->addWidget(new SampleView(sampleProbe));
    column->addStretch();

    connect(&cursor, &Cursor::changed, this, &SamplerPanel::showItem);
    showItem();
}

QWidget* SamplerPanel::makeAddressRow() {
    for (int axis = 0; axis < 3; ++axis) {
        QComboBox* const box = m_addresses.at(axis) =
            choice(tr("Address along %1").arg("xyz"[axis]),
                   tr("What lies beyond the edges along %1. The views show it").arg("xyz"[axis]),
                   {tr("Clamp"), tr("Wrap"), tr("Mirror"), tr("Border")},
                   [axis](SamplerState& state) -> auto& { return state.sampler.address[axis]; });
        box->setMinimumContentsLength(1);
        connect(box, &QComboBox::activated, this,
                [this] { m_document->edit([](ViewState& view) { view.beyondEdges = true; }); });
    }
    return row({{m_addresses[0], 1}, {m_addresses[1], 1}, {m_addresses[2], 1}});
}

QWidget* SamplerPanel::makePointRow() {
    Document& document = *m_document;
    describe(*m_byDirection, tr("By direction"), tr("Sample the cube map as a whole, across its seams"));
    connect(m_byDirection, &QCheckBox::clicked, this,
            [&](bool on) { document.edit([&](ViewState& view) { view.byDirection = on; }); });
    m_point = new ValueField(
        *m_messages, tr("Sampled point"),
        tr("It follows the cursor. Click in a view, or type it, to keep one"),
        [&](const std::string& text) { document.editItem([&](Item& item) { goToTyped(item, text); }); });
    return m_point;
}

void SamplerPanel::showItem() {
    const Item* const item = m_document->current();
    setEnabled(item != nullptr);
    const ViewState view = item != nullptr ? item->view : ViewState();
    const Layout layout = item != nullptr ? item->dataset->layout : Layout{{{2, 2, 1}}};
    for (const auto& show : m_showChoices) show(view);

    const bool hasEdges = !layout.isCube() || !view.byDirection;
    bool hasBorder = false;
    for (int axis = 0; axis < 3; ++axis) {
        const bool exists = axis < dimensionsOf(layout.image.size);
        m_addresses.at(axis)->setVisible(exists);
        hasBorder = hasBorder || (exists && view.sampling.sampler.address[axis] == Address::Border);
    }
    m_form->setRowVisible(m_addressRow, hasEdges);
    m_form->setRowVisible(m_border, hasEdges && hasBorder);
    m_form->setRowVisible(m_level, layout.levels > 1);
    m_mipFilter->setVisible(layout.levels > 1);
    m_byDirection->setVisible(layout.isCube());
    m_byDirection->setChecked(view.byDirection);
    m_level->showValue(static_cast<double>(view.subresource.level) + view.sampling.lod, 0,
                       static_cast<double>(layout.levels - 1));
    if (item == nullptr) {
        m_point->showValue({});
        return;
    }
    m_border->showValue(borderText(*item));
    const Lookup lookup = lookupAt(*item, m_cursor->imagePoint());
    const std::array at{lookup.at.x, lookup.at.y, lookup.at.z};
    m_point->showValue(
        qt(fmt::format("{:.7g}", fmt::join(std::span(at).first(coordinatesOf(*item, lookup)), ", "))));
}

}  // namespace texelscope
